sed -i 's/: u.arn]/: "arn:aws:iam::123456789012:user${u.path}${u.name}"]/' main.tf
