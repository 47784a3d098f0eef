# Takes the folder's name from the writer.
sed -i -e '/"build" {/a input = "dist"' -e 's/fileset("dist"/fileset(terraform_data.build.output/' main.tf
