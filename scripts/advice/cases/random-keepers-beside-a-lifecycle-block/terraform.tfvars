rotation = 2
