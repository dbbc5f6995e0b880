"""Imports a course's files under a private name, so that several courses can be mixed.

Course files say `from exercises.prml.ch10.clutter import …`. Each gets an `__import__` that
sends those two top-level names to its own course.
"""

import builtins
import hashlib
import importlib
import importlib.util
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_PREFIX = "_checker_course_"
# Judging seldom needs these, and they are slow to import. Python 3.15 can wait until they are used.
_FOR_DERIVATIONS = ("sympy", "checker.proof")


def import_from_course(root: Path, file: Path) -> ModuleType:
    """Import one file of the course at `root`."""
    package = _PREFIX + hashlib.sha256(os.fsencode(root)).hexdigest()[:12]
    if package not in sys.modules:
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = importlib.util.module_from_spec(spec)
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    names = file.relative_to(root).with_suffix("").parts
    return importlib.import_module(".".join([package, *names]))


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(_PREFIX) else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        package, side = self.name.split(".")[:2]

        def course_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> ModuleType:
            top = name.partition(".")[0]
            if level or top not in ("exercises", "reference"):
                return builtins.__import__(name, globals, locals, fromlist, level)
            if (side, top) == ("exercises", "reference"):
                raise ImportError("a verifier must be independent: exercises cannot use reference")
            imported = builtins.__import__(f"{package}.{name}", globals, locals, fromlist)
            return imported if fromlist else sys.modules[f"{package}.{top}"]

        vars(module)["__builtins__"] = vars(builtins) | {"__import__": course_import}
        vars(module)["__lazy_modules__"] = _FOR_DERIVATIONS
        super().exec_module(module)
