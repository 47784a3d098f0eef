release = "r2"
