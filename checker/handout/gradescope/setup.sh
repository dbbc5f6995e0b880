#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022
source="$(cd "$(dirname "$0")" && pwd)"
[ -d "$source/assignment" ] || source="$source/source"

if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-pip
fi
# Ubuntu 22.04 has Python 3.10, which is too old, and uv fetches the one that is asked for.
# It all goes in /opt, since students' code must reach it and cannot enter /autograder.
python3 -m pip install --no-cache-dir --target /opt/uv uv
export PATH="/opt/uv/bin:$PATH" UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR=/opt/python
uv venv --clear --python "$(cat "$source/python-version")" /opt/checker
uv pip install --python /opt/checker --compile-bytecode --constraint "$source/constraints.txt" \
    --requirement "$source/requirements.txt" "$source"/*.whl

# An assignment that does not load should fail now, and not on the first student.
/opt/checker/bin/python -P -m checker.handout.gradescope.rehearsal "$source"
