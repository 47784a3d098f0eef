# The apply job checks out into another directory.
cp -a . ../other-job && cd ../other-job
