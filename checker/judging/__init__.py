"""Decides whether answers are right, and says why not. It never runs in a student's process."""
