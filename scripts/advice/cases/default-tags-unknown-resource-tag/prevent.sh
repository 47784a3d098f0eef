# Keeps every tag known at plan time.
sed -i 's/timestamp()/plantimestamp()/' main.tf
