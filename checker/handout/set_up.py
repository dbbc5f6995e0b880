"""The notebook's first cell, which installs the handout's wheel.

It does nothing in grading, where a stand-in for `checker` is imported already.
"""

import json
from pathlib import Path
from string import Template

from checker.handout.installation import DISTRIBUTION, Installation
from checker.handout.wheel import GENERATOR, generator_line, wheel_name

_TEMPLATE = Path(__file__).with_name("templates") / "set_up.txt"


def set_up_source(installation: Installation, needed_packs: list[str]) -> str:
    values = {
        "wheel": wheel_name(installation),
        "packs": needed_packs,
        "distribution": DISTRIBUTION,
        "version": installation.version,
        "generator": GENERATOR,
        "build": generator_line(installation),
    }
    literals = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(literals).strip()
