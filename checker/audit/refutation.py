"""Decides whether a step that fails is wrong, or only relies on something that was not read."""

import re
from dataclasses import replace

from checker.audit.counterexample import describe
from checker.audit.definitions import Definition, last_sentence
from checker.audit.printing import show_name
from checker.audit.readings import Attempt, Link, Reading
from checker.audit.repairs import find_repair
from checker.audit.scope import Condition
from checker.audit.steps import Finding
from checker.audit.traits import INDEX_LETTERS, Glossary, flagged, stem, twin
from checker.audit.tree import Node, free_letters, has, is_variable, number, walk
from checker.audit.trial import Trial

_TO_BE_SOLVED = re.compile(
    r"\b(solv\w+|setting|set|equat(e|ing)|conditions?|constraints?|satisf\w+|stationary|requir\w+"
    r"|fixed point|such that|subject to|roots?|must|need|compar\w+|match\w+|wrong|false|mistake"
    r"|meet|agree|equal|boundary|balanc\w+|obeys?|coincide"
    r"|incorrect\w*|not(?! necessarily| assumed)|vanish\w*|critical"
    r"|at the (optimum|m..imum)|implies|update|equation)\b"
    r"|\b(if|suppose|assum\w+|when|whenever|unless|provided|given|let|with|where|and|iff)( that)?$"
)
_UNREAD_FACT = re.compile(
    r"cent(e?)red|(is|are) zero|optimum|vanish\w*|orthogonal to|orthogonality|at convergence"
    r"|normal equations|neglect\w*|ignoring|dropping|(first|second|leading).order|in the limit"
    r"|uncorrelated|by (assumption|hypothesis|induction)|without loss"
)
_CONCLUDES = re.compile(
    r"\b(then|so|thus|hence|therefore|gives|obtain|get|becomes|expand\w*|simplif\w+)\b"
)
_CHANGES_SUBJECT = re.compile(r"\b(now|instead|if|case|another|new|second|next|for|when|at)\b")
_OPERATIONS = ("diff", "int", "moment", "sum", "prod", "dist", "kl", "fn", "norm", "abs", "T")


def _unchecked(reason: str) -> Finding:
    return Finding("unchecked", f"Not checked: {reason}.")


def refute(link: Link, rivals: list[Attempt], bare: Attempt | None) -> Finding:
    main = rivals[0]
    trial, comparison = main.trial, main.comparison
    if trial is None or comparison.outcome not in ("different", "misfit"):
        if bare and bare.comparison.outcome == "misfit" and bare.trial:
            return _misfit(link, bare, bare.trial, rivals)
        return _unchecked(comparison.remark)
    if comparison.outcome == "misfit":
        fitting = [
            r for r in rivals if r.reading.given.kinds and r.comparison.outcome == "different"
        ]
        if len(fitting) == 1 and not all(leaf.is_certain for leaf in trial.leaves.by_name.values()):
            return refute(link, [link.attempt(fitting[0].reading, hasty=False)], None)
        is_as_written = bare and bare.trial and bare.trial.misfit
        return _misfit(
            link,
            *((bare, bare.trial) if bare and bare.trial and is_as_written else (main, trial)),
            rivals,
        )
    if undecided := [r for r in rivals if r.comparison.outcome == "mixed" and r.used == main.used]:
        return _unchecked(undecided[0].comparison.remark)
    if conditional := _failed_under_its_condition(link, rivals, trial):
        finding = refute(link, [link.attempt(conditional, hasty=False)], None)
        if finding.verdict == "wrong":
            return finding
    if index := _unbound_index(link, trial):
        message = f"No sum binds the index {index}, and the sides differ."
        return Finding("wrong", message, describe(comparison), find_repair(link, main))
    if reason := _reason_to_doubt(link, main, trial):
        return _unchecked(reason)
    condition, is_described = _missing_condition(link, main, trial)
    if condition and not is_described:
        return _unchecked(f"it holds only if {condition}, which is not stated")
    reason, needs_repair = _foreign_symbols(link, main, trial, bare)
    if reason and not needs_repair:
        return _unchecked(reason)
    repair = find_repair(link, main, same_symbols=needs_repair)
    if reason and not repair:
        return _unchecked(reason)
    message = (
        f"It holds only if {condition}."
        if condition
        else f"The sides differ {comparison.remark}".strip() + "."
    )
    return Finding("wrong", message, describe(comparison), repair)


def refute_restatement(link: Link, definition: Definition, rivals: list[Attempt]) -> Finding | None:
    """A second formula for a symbol is a claim if it is drawn from the one definition."""
    main, sentence = rivals[0], last_sentence(link.statement)
    if definition.is_introduced and link.statement.passage.kind == "inline":
        return None
    if definition.head.op in ("prob", "moment") and not main.used and main.trial:
        is_a_rule = has(main.reading.sides[1], "prob") or link.scope.laws
        finding = refute(link, rivals, None) if is_a_rule else None
        return finding if finding and finding.verdict == "wrong" else None
    earlier = [d for d in link.scope.definitions if d.key == definition.key and not d.is_tentative]
    earlier = [d for d in earlier if d.statement.order < link.statement.order]
    if len(earlier) != 1 or earlier[0] not in main.used or _CHANGES_SUBJECT.search(sentence):
        return None
    is_drawn = len(link.statement.signs) > 1 or _CONCLUDES.search(sentence)
    if not (is_drawn and earlier[0].is_introduced) or re.search(
        r"\b(let|define|where)\b", sentence
    ):
        return None
    finding = refute(link, rivals, None)
    return finding if finding.verdict == "wrong" else None


def _relevant_conditions(link: Link, trial: Trial) -> list[Condition]:
    letters, is_alone = trial.letters(), len(link.statement.signs) == 1
    return [
        condition
        for condition in link.scope.conditions
        if condition.statement is not link.statement
        and condition.letters & letters
        and (is_alone or condition.letters <= letters | set(trial.leaves.limits))
    ]


def _failed_under_its_condition(link: Link, rivals: list[Attempt], trial: Trial) -> Reading | None:
    """A step of a chain may fail even at draws that meet the one equation that it could rely on."""
    conditions = _relevant_conditions(link, trial)
    if len(conditions) != 1 or len(link.statement.signs) == 1:
        return None
    imposed = (r for r in rivals[1:] if r.reading.residuals == (conditions[0].residual,))
    return next((r.reading for r in imposed if r.comparison.outcome == "different"), None)


def _misfit(link: Link, attempt: Attempt, trial: Trial, rivals: list[Attempt]) -> Finding:
    is_certain = all(leaf.is_certain for leaf in trial.leaves.by_name.values())
    could_fit = any(r.comparison.outcome != "misfit" for r in rivals[1:] if r.reading.given.kinds)
    is_inline = link.statement.passage.kind == "inline" and len(link.statement.signs) == 1
    is_random = any(has(side, "prob", "diff") for side in attempt.reading.sides)
    repair = find_repair(link, attempt)
    is_sure = is_certain and not could_fit and not trial.shapes.doubts and not attempt.used
    has_no_bold = any(all(n.name[:1] != "!" for n in walk(side)) for side in trial.sides)
    is_shorthand = has_no_bold and any(n.op == "pow" for n in trial.sides)
    is_loose = (
        is_inline or is_random or is_shorthand or any(map(is_variable, attempt.reading.sides))
    )
    if repair or (is_sure and not is_loose):
        return Finding("wrong", f"This has no meaning: {trial.misfit}.", repair=repair)
    return _unchecked(f"{trial.misfit}, unless a symbol is of another kind than was guessed")


def _unbound_index(link: Link, trial: Trial) -> str:
    """An index that is free on one side only, while a sum nearby binds it."""
    nodes = [side.node for side in link.statement.sides if side.node]
    summed = {n.args[0].name for n in walk(*nodes) if n.op in ("sum", "prod")}
    left, right = (
        free_letters(side) & INDEX_LETTERS & set(trial.shapes.free_indices) for side in trial.sides
    )
    for index in sorted((left ^ right) & summed):
        side = trial.sides[index in right]
        ranges = [n for n in walk(side) if n.op in ("sum", "prod") and index in free_letters(n)]
        if any(n.args[0].name not in free_letters(n.args[4]) for n in ranges):
            return index
    return ""


def _reason_to_doubt(link: Link, main: Attempt, trial: Trial) -> str:
    statement, scope = link.statement, link.scope
    if main.doubts:
        return main.doubts[0]
    if trial.shapes.conventions - {"Gam"} or (
        trial.shapes.conventions and scope.prose.says("scale")
    ):
        return "the distribution is parametrised in more than one way"
    words = " ".join(statement.before.lower().split())[-300:]
    if (unread := _UNREAD_FACT.search(words)) and not main.comparison.varied:
        return f"it may rely on what the text says with “{unread[0]}”"
    is_alone = len(statement.signs) == 1
    left = main.reading.sides[0]
    does_work = has(left, *_OPERATIONS) and left.op not in ("add", "mul", "T")
    if (
        link.place == 0
        and _TO_BE_SOLVED.search(last_sentence(statement))
        and (is_alone or not does_work)
    ):
        return "it reads as a condition, or an equation to be solved"
    letters = trial.letters()
    if not main.reading.residuals and (conditions := _relevant_conditions(link, trial)):
        return f"it may rely on the equation on line {conditions[0].line}"
    for name, leaf in trial.leaves.by_name.items():
        is_derived = "\u0304" in name or (
            ("\u0302" in name or "*" in name) and name[:-1] in letters
        )
        if "unread" in leaf.traits.flags or (is_derived and "described" not in leaf.traits.flags):
            return f"what the text means by {show_name(name)} was not understood"
    keys = {d.key for d in scope.definitions if not d.is_tentative and d.head.op == "sub"}
    if entrywise := sorted(
        letter for letter in letters if letter[0] == "!" and twin(letter) in keys
    ):
        return f"{show_name(entrywise[0])} is defined entry by entry"
    calls = [n for n in walk(trial.left, trial.right) if n.op == "apply"]
    if any(
        a.name == b.name and a.name[0] != "!" and a.args[1:] != b.args[1:]
        for a in calls[:20]
        for b in calls[:20]
    ):
        return "it may rely on a property of an unknown function"
    if any(has(side, "prob") for side in trial.sides) and any(
        d.head.op == "prob" for d in main.used
    ):
        return "some of its probabilities have no formula"
    return ""


def _missing_condition(link: Link, main: Attempt, trial: Trial) -> tuple[str, bool]:
    """A condition that would make the step true, and whether the text describes its subject."""
    reading = main.reading
    ops = {node.op for node in walk(trial.left, trial.right)}
    independent = replace(reading, given=replace(reading.given, is_independent=True))
    if "state" in ops and link.attempt(independent).holds:
        return "the variables are independent", False
    transposed = replace(reading, given=replace(reading.given, by_rows=True))
    if "diff" in ops and not link.scope.states_layout and link.attempt(transposed).holds:
        return "derivatives are laid out transposed", False
    leaves = list(trial.leaves.by_name.values())
    dimensions = trial.leaves.dimensions
    square = [f for f in leaves if f.shape[1] and len({*map(dimensions.find, f.shape)}) == 1]
    options = [([f], "symmetric", "symmetric") for f in square[:4]] + [
        (square, "symmetric", "symmetric")
    ]
    options += [([f], flag, flag) for f in square[:3] for flag in ("orthogonal", "diagonal")]
    options += [([f], "simplex", "normalised") for f in leaves if f.axes and not any(f.shape)][:3]
    options += [
        ([f], "binary", "0 or 1") for f in leaves if not any(f.shape) and f.name[0] in "xyztr"
    ][:3]
    for chosen, flag, words in options:
        if not chosen or any(flag in leaf.traits.flags for leaf in chosen):
            continue
        names = [f"{stem(leaf.name)}_" if leaf.axes else leaf.name for leaf in chosen]
        glossary = reading.given.glossary.merged(Glossary(dict.fromkeys(names, flagged(flag))))
        if link.attempt(replace(reading, given=replace(reading.given, glossary=glossary))).holds:
            # Nobody writes ΦᵀΦ of a matrix that they take to be symmetric.
            grams = {
                n.args[1].name
                for n in walk(trial.left, trial.right)
                if n.op == "matmul" and n.args[0].op == "T" and n.args[0].args[0] == n.args[1]
            }
            is_described = all("described" in f.traits.flags or f.name in grams for f in chosen)
            is_described &= not any("binary" in leaf.traits.flags for leaf in chosen)
            if flag in ("symmetric", "simplex") or not (
                is_described or len(link.statement.signs) > 1
            ):
                subject = " and ".join(show_name(stem(name)) for name in names)
                return f"{subject} {'is' if len(names) == 1 else 'are'} {words}", is_described
    return "", False


def _foreign_symbols(
    link: Link, main: Attempt, trial: Trial, bare: Attempt | None
) -> tuple[str, bool]:
    """Why a symbol on one side only may hide a relation, and whether a repair would settle it."""
    statement, comparison = link.statement, main.comparison
    sizes = set(trial.leaves.dimensions.named)
    left, right = (trial.symbols(side) - sizes for side in (trial.left, trial.right))
    values = [pair[not left] for _, *pair in comparison.failures]
    is_alone = len(statement.signs) == 1
    if bool(left) != bool(right):
        if all(v.shape == values[0].shape and abs(v - values[0]).max() < 1e-7 for v in values):
            return "", False
        is_solved_for = (
            is_alone
            or number(0) in trial.sides
            or not has(trial.sides[not left], "int", "mean", "sum")
        )
        if is_solved_for or not all(_is_described(trial, name) for name in left | right):
            return "it reads as a condition, or an equation to be solved", False
    if is_alone and left and not any(_does_work(side) for side in main.reading.sides):
        if left == right:
            return "it may be an equation to be solved", len(left) > 1
        return "it reads as a condition on its symbols", False
    is_drawn = _CONCLUDES.search(last_sentence(statement))
    first, second = (
        {n.op for n in walk(side)} & {"dist", "sum", "prob"} for side in main.reading.sides
    )
    if is_alone and first & second and left == right and not is_drawn:
        return "it may be an equation to be solved", True
    new, gone = right - left, left - right if right - left or not comparison.varied else set()
    written = bare.trial if bare and bare.trial and not bare.trial.misfit else None
    if written and main.used and written.symbols(written.left) == written.symbols(written.right):
        return "", False
    unknown = sorted(name for name in new | gone if not _is_described(trial, name))
    if any("(" in name for name in new | gone) or (new and gone and unknown):
        return f"nothing that was read relates {_listed(new | gone)} to the rest", False
    if unknown or (new and gone) or (is_alone and (new or gone)):
        seen = {letter for side in statement.sides[: link.place] for letter in side.letters}
        if new and not gone and not is_alone and {stem(name) for name in new} <= seen:
            return "", False
        return f"{_listed(new | gone)} is on one side only", True
    return "", False


def _does_work(side: Node) -> bool:
    has_bracket = any(
        n.op in ("pow", "mul", "T") and any(a.op in ("add", "mul") for a in n.args)
        for n in walk(side)
    )
    return has(side, *_OPERATIONS[:-1], "prob", "matrix") or (
        has_bracket and len(free_letters(side)) > 1
    )


def _is_described(trial: Trial, name: str) -> bool:
    leaf = trial.leaves.by_name.get(name)
    return leaf is not None and ("described" in leaf.traits.flags or name in trial.parameters)


def _listed(names: set[str]) -> str:
    return ", ".join(show_name(name).rstrip("_") for name in sorted(names)[:4])
