# Passes only what is needed, not the whole resource.
sed -i 's/input = aws_subnet.private/input = aws_subnet.private.id/' main.tf
