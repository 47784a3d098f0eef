sed -i '/port *= 80/a node_port = 30080' main.tf
