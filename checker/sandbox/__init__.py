"""Confines a process. docs/security.md states what is promised."""
