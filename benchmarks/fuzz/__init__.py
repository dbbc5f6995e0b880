"""Fuzzers for what we parse. Each target's module has `inputs`, a strategy, and `run`."""
