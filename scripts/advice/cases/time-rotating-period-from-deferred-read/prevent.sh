# Removes the depends_on that defers the data source.
sed -i '/depends_on/d' main.tf
