# Validates the solution manual and builds it. `checker init` writes one for a course of your own.
name: Solution manual

on: [push, pull_request]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: pip install . pytest
      - name: Verify each exercise
        run: pytest exercises
      - name: Build the manual
        run: checker manual --out manual
      - uses: actions/upload-artifact@v4
        with:
          name: manual
          path: manual
