# Leaves out the block that comes back absent.
sed -i '/filter {/,/}/d' main.tf
