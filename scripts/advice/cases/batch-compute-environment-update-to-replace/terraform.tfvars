disk_gb = 60
