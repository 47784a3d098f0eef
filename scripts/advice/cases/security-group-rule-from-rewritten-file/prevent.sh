# Takes the file's name from the writer.
sed -i -e '/"lookup" {/a input = "runner-ip.txt"' -e 's/file("runner-ip.txt")/file(terraform_data.lookup.output)/' main.tf
