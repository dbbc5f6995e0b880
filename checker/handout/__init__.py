"""From an assignment to the folder that students are given."""
