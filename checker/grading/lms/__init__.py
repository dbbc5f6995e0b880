"""From an LMS's download and the instructor's tables to who handed in what, and when."""
