sed -i 's/aws_kms_alias.data.target_key_arn/aws_kms_key.data[local.active].arn/' main.tf
