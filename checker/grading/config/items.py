"""Reads the questions of `grading.yml`: `exercises`, `manual` and `bonus`."""

from collections.abc import Iterator
from dataclasses import replace

import yaml

from checker.errors import UsageError
from checker.grading.config.nodes import Mistake, keys_of, number_of, pairs_of, text_of
from checker.grading.config.scheme import Item, Kind, total_of
from checker.model.course import Exercise, Library

_YES, _NO = ("true", "yes"), ("false", "no")


def read_items(given: dict[str, yaml.Node], library: Library) -> list[Item]:
    found = [*_automatic(given["exercises"], library, is_bonus=False)]
    if "manual" in given:
        pairs = pairs_of(given["manual"], "`manual`", "derivation: 5")
        found += [(key, _manual(key, value)) for key, value in pairs]
    if "bonus" in given:
        found += _automatic(given["bonus"], library, is_bonus=True)
    items: dict[str, Item] = {}
    for key, item in found:
        if (earlier := items.setdefault(item.name, item)) is item:
            continue
        if earlier.exercise == item.exercise:
            raise Mistake(key, f"{key.value} is given twice.")
        owners = " and ".join(each.exercise or "`manual`" for each in (earlier, item))
        raise Mistake(key, f"{owners} both have a part called {item.name}. Rename one.")
    return list(items.values())


def _automatic(
    node: yaml.Node, library: Library, is_bonus: bool
) -> Iterator[tuple[yaml.Node, Item]]:
    for key, value in pairs_of(node, "`bonus`" if is_bonus else "`exercises`", "prml-10.39: 10"):
        try:
            exercise = library.exercise(key.value)
        except UsageError as error:
            raise Mistake(key, str(error)) from None
        for item in _of_exercise(exercise, value):
            if is_bonus and item.kind is Kind.ENTRY:
                item = replace(item, kind=Kind.PRIZE, name=f"{item.name}_rank")
            yield key, replace(item, is_bonus=is_bonus)


def _of_exercise(exercise: Exercise, node: yaml.Node) -> Iterator[Item]:
    names = (*exercise.part_names, *exercise.contest_names)
    named = keys_of(node, exercise.id, names) if isinstance(node, yaml.MappingNode) else None
    for name in names:
        item = Item(Kind.PART, name, 0, exercise.id, exercise.title)
        if name in exercise.contest_names:
            item = replace(item, kind=Kind.ENTRY, contest=name)
        if named is None:
            yield replace(item, points=number_of(node, exercise.id) / len(names))
        elif isinstance(named.get(name), yaml.MappingNode) and item.kind is Kind.PART:
            outputs = _outputs(exercise, name, named[name])
            yield replace(item, points=total_of(outputs.values()), outputs=outputs)
        elif name in named:
            yield replace(item, points=number_of(named[name], name))


def _outputs(exercise: Exercise, name: str, node: yaml.Node) -> dict[str, float]:
    part = exercise.parts[exercise.part_names.index(name)]
    if len(part.outputs) == 1 or any(verifier.tests_property for verifier in part.verifiers):
        raise Mistake(node, f"{name} is judged as a whole, so it takes one number.")
    known = [output.name for output in part.outputs]
    given = keys_of(node, name, known)
    if absent := [output for output in known if output not in given]:
        raise Mistake(node, f"{name} also needs points for {', '.join(absent)}, even if 0.")
    return {output: number_of(given[output], output) for output in known}


def _manual(key: yaml.Node, node: yaml.Node) -> Item:
    if not (name := text_of(key, "a key")):
        raise Mistake(key, "a question needs a name.")
    if not isinstance(node, yaml.MappingNode):
        return Item(Kind.MANUAL, name, number_of(node, name))
    given = keys_of(node, name, ["points", "prompt", "file", "bonus"])
    if "points" not in given:
        raise Mistake(node, f"{name} needs `points:`.")
    points = number_of(given.pop("points"), name)
    texts = {field: text_of(value, f"`{field}`") for field, value in given.items()}
    if (bonus := texts.get("bonus", "no").lower()) not in _YES + _NO:
        raise Mistake(given["bonus"], "`bonus` is true or false.")
    title, file = texts.get("prompt", ""), texts.get("file", "")
    return Item(Kind.MANUAL, name, points, title=title, is_bonus=bonus in _YES, file=file)
