"""The local page on which an instructor goes through a graded class."""
