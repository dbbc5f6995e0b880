"""`check`: of one function, or of all that a notebook defines."""

import functools
import inspect
import sys
from collections.abc import Set
from pathlib import Path
from typing import Any, overload

from checker.judging.verdict import Status, Verdict
from checker.model.course import Library
from checker.model.nearby import assignments_near, courses_near
from checker.model.part import Function
from checker.notebook.judgement import fits, judged
from checker.notebook.places import is_own_file
from checker.notebook.progress import Progress
from checker.notebook.result import Checked, bare
from checker.running.names import misspellings, namesakes

_ALL: Any = object()


class Check:
    """Judge a function on fresh inputs, as the part with its name, and show the verdict.

    Write `check(f)`, or put `@check` above the definition. `check()` shows how all the parts stand.
    `check.last` is the latest result, and `check.hint()` shows the next hint about it.
    """

    def __init__(self) -> None:
        self._last: Checked | None = None

    @overload
    def __call__(self) -> Progress: ...
    @overload
    def __call__(self, function: Function) -> Checked: ...
    def __call__(self, function: Function = _ALL) -> Checked | Progress:
        namespace = sys._getframe(1).f_globals
        library = _library(*courses_near(Path.cwd()))
        if function is _ALL:
            return self._all(namespace, library)
        if not callable(function):
            raise TypeError("check takes the function itself: write check(f), not check(f(...)).")
        result = self._judge(function, _name_of(function, namespace, library), library)
        self._last = result.show()
        return result

    @property
    def last(self) -> Checked:
        """The result of the latest check. After `check()`, that of the first part that fails."""
        if self._last is None:
            raise AttributeError("Nothing has been checked yet: run check(f) first.")
        return self._last

    def hint(self) -> None:
        """Show the next hint about the latest check."""
        self.last.hint()

    def __repr__(self) -> str:
        return "<check: call it as check(f), or as check() for all the parts>"

    def _judge(self, function: Function, name: str, library: Library) -> Checked:
        result = judged(function, name, library)
        if result.was_interrupted:
            self._last = result.show()
            # So that Run All stops too.
            raise KeyboardInterrupt
        return result

    def _all(self, namespace: dict[str, Any], library: Library) -> Progress:
        defined = _defined_parts(namespace, library)
        names = _names_to_report(defined.keys(), library)
        others = (n for n, f in namespace.items() if n not in library.by_part and _is_own(f))
        nearly = misspellings(others, set(names) - defined.keys())
        results = [
            self._judge(defined[name], name, library)
            if name in defined
            else _absent(name, nearly.get(name), library)
            for name in names
        ]
        failing = (result for result in results if result.verdict.case is not None)
        unfinished = (result for result in results if not result)
        candidates = [*failing, *unfinished, *results]
        self._last = candidates[0] if candidates else self._last
        titles = {library.by_part[name].id: library.by_part[name].title for name in names}
        return Progress(results, titles).show()


check = Check()


@functools.cache
def _library(*courses: Path) -> Library:
    return Library(courses)


def _name_of(function: Function, namespace: dict[str, Any], library: Library) -> str:
    """Its own name, or for a lambda or an alias the part's name to which it is bound."""
    own, parts = getattr(function, "__name__", type(function).__name__), library.by_part
    bound = (name for name, value in namespace.items() if value is function and name in parts)
    return own if own in parts else next(bound, own)


def _defined_parts(namespace: dict[str, Any], library: Library) -> dict[str, Function]:
    defined = {name: f for name in library.by_part if callable(f := namespace.get(name))}
    misfits = [name for name, function in defined.items() if not fits(function, name, library)]
    helpers = namesakes(defined, misfits, library)
    return {name: function for name, function in defined.items() if name not in helpers}


def _names_to_report(defined: Set[str], library: Library) -> list[str]:
    """All that its handout assigns, and all the parts of any other exercise that is begun."""
    handouts = assignments_near(Path.cwd())
    handouts = [names for names in handouts if defined & set(names) or len(handouts) == 1]
    assigned = [name for names in handouts for name in names if name in library.by_part]
    begun = [
        name
        for exercise in library.exercises
        if any(library.by_part[name] is exercise for name in defined)
        for name in exercise.part_names
        if name in defined or not set(exercise.part_names) & set(assigned)
    ]
    return list(dict.fromkeys([*assigned, *begun]))


def _is_own(value: Any) -> bool:
    function = bare(value)
    return inspect.isfunction(function) and is_own_file(function.__code__.co_filename)


def _absent(name: str, nearly: str | None, library: Library) -> Checked:
    def undefined(*_: Any) -> None:
        raise NameError(f"{name} is not defined")

    summary = "Not defined yet." + (f" Is {nearly} meant to have this name?" if nearly else "")
    return Checked(undefined, Verdict(library.by_part[name].id, name, Status.MISSING, summary))
