# Validates a solution manual and builds it. To use this for a course of your own, copy it, and set
# CHECKER to the git URL of this project or to the path of its wheel.
name: Solution manual

on: [push, pull_request]

permissions:
  contents: read

env:
  CHECKER: .

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "$CHECKER" pytest
      - name: Verify each exercise
        run: pytest exercises
      - name: Build the manual
        run: checker manual --out manual
      - uses: actions/upload-artifact@v4
        with:
          name: manual
          path: manual
