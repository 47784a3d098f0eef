sed -i 's/abspath(\(.*\))/\1/' main.tf
