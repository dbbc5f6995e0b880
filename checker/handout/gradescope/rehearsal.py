"""The last step of setup.sh: loads all that grading will need."""

import importlib
import sys
from pathlib import Path

from checker.handout.gradescope.source import read_source


def rehearse(source: Path) -> None:
    assignment, _ = read_source(source)
    for item in assignment.scheme.items:
        if item.exercise:
            assignment.exercise_of(item).solved_parts()
    # Its cache of fonts is then in the image, and not made again for every submission.
    importlib.import_module("matplotlib.font_manager")
    print(f"Ready to grade: {assignment.scheme.title}")


if __name__ == "__main__":
    rehearse(Path(sys.argv[1]))
