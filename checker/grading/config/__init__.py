"""What `grading.yml` says."""
