"""Runs students' code in another process, and gets plain data back."""
