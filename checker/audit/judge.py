"""Gives one step its verdict. It holds if a reading of it holds; `refutation` decides the rest."""

from collections.abc import Iterator
from dataclasses import replace

from checker.audit.comparison import is_up_to_a_constant
from checker.audit.definitions import IS_A_GOAL, Definition, last_sentence, match
from checker.audit.events import mismatch_in
from checker.audit.limits import Exhausted
from checker.audit.printing import show
from checker.audit.readings import Attempt, Link, Reading
from checker.audit.refutation import refute, refute_restatement
from checker.audit.stated_densities import fault_in_density
from checker.audit.steps import Finding
from checker.audit.tree import NONE, has, is_variable, walk
from checker.audit.trial import Assumptions

# Most formulas that look like definitions are, so little is spent on confirming them.
_WORK_FOR_A_DEFINITION = 30_000
_MAX_LOCAL = 150


def judge(link: Link, cited: list[Definition], elsewhere: list[Definition]) -> Finding:
    """`cited` are the definitions that the section refers to, and `elsewhere` all the others."""
    statement, scope = link.statement, link.scope
    if statement in scope.absorbed:
        return Finding("definition", "A range or a constraint.")
    own = [d for d in scope.definitions if d.statement is statement and d.link == link.place]
    written = statement.sides[link.place : link.place + 2]
    left, right = (side.node for side in written)
    defines = next((d for d in own if not d.is_tentative or d.head == left or not d.link), None)
    if left is None or right is None:
        problem = written[0].problem or written[1].problem or "a side cannot be read"
        return _definition(defines) if defines else unchecked(problem)
    if mismatch := mismatch_in(left) or mismatch_in(right):
        return Finding("wrong", f"This has no meaning: {mismatch}.")
    if right.op == "dist" and right.args[0] == NONE and defines and defines.body:
        right = defines.body
    if link.sign == ":=" and defines:
        return _definition(defines)
    if defines:
        link.budget.left = min(link.budget.left, _WORK_FOR_A_DEFINITION)
    firm, tentative = _in_force(link, own, cited, elsewhere)
    plain = Reading((left, right), (), Assumptions(scope.glossary))
    if has(left, "int") and has(right, "int"):
        for definitions in ((), tuple(firm)):
            inside = link.attempt(replace(plain, definitions=definitions, by_integrands=True))
            if inside.holds:
                return _holds(inside)
    bare = link.attempt(plain) if not (defines and is_variable(left)) else None
    if bare and bare.holds:
        return _holds(bare)
    main = link.attempt(replace(plain, definitions=tuple(firm)), hasty=False)
    rivals = [main]
    is_new = bool(defines) and not main.used and is_variable(left)
    try:
        for reading in () if main.holds else _alternatives(link, main, tentative, is_new):
            rivals.append(link.attempt(reading))
            if rivals[-1].holds:
                break
    except Exhausted:
        if not defines:
            raise
        return _definition(defines)
    if defines and (fault := fault_in_density(link, defines)):
        # Agreeing with an earlier copy of the same mistake does not excuse it.
        return fault
    if rivals[-1].holds:
        # What follows from this section's definitions is not a new one.
        if any(used in scope.definitions and used in firm for used in rivals[-1].used):
            for definition in own:
                definition.is_tentative |= definition.head.op != "prob"
        return _holds(rivals[-1])
    if defines:
        return refute_restatement(link, defines, rivals) or _definition(defines)
    finding = refute(link, rivals, bare)
    return _definition(own[0]) if own and finding.verdict != "wrong" else finding


def unchecked(reason: str) -> Finding:
    return Finding("unchecked", f"Not checked: {reason}.")


def _definition(definition: Definition) -> Finding:
    return Finding("definition", f"Defines {show(definition.head)}.")


def _holds(attempt: Attempt) -> Finding:
    lines = sorted({d.statement.line_of(d.link) for d in attempt.used})
    using = f"using line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}" if lines else ""
    remarks = filter(None, [attempt.comparison.remark, using, attempt.reading.note])
    return Finding("holds", ", ".join(["The sides agree", *remarks]) + ".")


def _in_force(
    link: Link, own: list[Definition], cited: list[Definition], elsewhere: list[Definition]
) -> tuple[list[Definition], list[Definition]]:
    """The definitions that surely apply and those that may, each with the likeliest first."""
    statement = link.statement
    allows_loose = is_up_to_a_constant(statement, link.place)
    keys = {d.key for d in own if d.link == 0}

    def is_usable(definition: Definition) -> bool:
        other = definition.statement
        if definition.is_loose and not allows_loose:
            return False
        if other is statement:
            return definition.link < link.place and not definition.is_tentative
        is_later = other.order > statement.order and not other.is_declared
        return not (
            is_later
            and definition.key in keys
            and any(match(definition, d.head) is not None for d in own)
        )

    def rank(definition: Definition) -> tuple[int, int]:
        ahead = definition.statement.place - statement.place
        explains = 0 < ahead <= 6 and definition.looks_back
        distance = abs(definition.statement.order - statement.order)
        return (
            0 if explains else 1 if definition.statement.order <= statement.order else 2,
            distance,
        )

    local = sorted(filter(is_usable, link.scope.definitions), key=rank)[:_MAX_LOCAL]
    firm = [d for d in local if not d.is_tentative and (rank(d)[0] < 2 or d.is_introduced)]
    firm += [d for d in cited if is_usable(d) and not d.is_tentative]
    borrowed = sorted(filter(is_usable, elsewhere), key=lambda d: (not d.is_introduced, rank(d)))
    return firm, [d for d in local if d not in firm] + borrowed


def _alternatives(
    link: Link, main: Attempt, tentative: list[Definition], is_new: bool
) -> Iterator[Reading]:
    firm = main.reading.definitions
    if not is_new:
        yield from link.notations(main)
    own = set(link.scope.definitions)
    local = [d for d in tentative if d in own]
    yield replace(main.reading, definitions=(*firm, *local))
    # A bare letter is too often reused for another section's meaning to be taken wholesale.
    marked = [d for d in tentative if d.head.op != "sym" and d not in own]
    widest = link.attempt(replace(main.reading, definitions=(*firm, *local, *marked)))
    yield widest.reading
    if not is_new or len(link.statement.signs) == 1:
        yield from _under_conditions(link, main.reading)
    if widest.used != main.used and not is_new:
        yield from _under_conditions(link, widest.reading)
    if cited := [d for d in firm if d not in own]:
        yield replace(main.reading, definitions=(*cited, *marked))
    for attempt in (main, widest):
        reading = attempt.reading
        for used in attempt.used[:6]:
            kin = [
                d
                for d in (*firm, *tentative)
                if d.key == used.key and match(d, used.head) is not None
            ]
            rest = tuple(d for d in reading.definitions if d not in kin)
            yield replace(reading, definitions=rest)
            for other in [d for d in kin if d is not used][:3]:
                yield replace(reading, definitions=(other, *rest))
    # One borrowed definition at a time, since another section may use a letter differently.
    mentioned = set(walk(*main.reading.sides, *(d.body for d in main.used if d.body)))
    for definition in [d for d in tentative if d.head in mentioned][:10]:
        yield replace(main.reading, definitions=(*firm, definition))
    if widest.used != main.used and not is_new:
        yield from link.notations(widest)


def _under_conditions(link: Link, reading: Reading) -> Iterator[Reading]:
    """The step may follow from the equations before it, though never from the goal itself."""
    letters = {letter for side in link.statement.sides for letter in side.letters}
    residuals = {}
    for condition in link.scope.conditions:
        statement = condition.statement
        is_open = IS_A_GOAL.search(last_sentence(statement)) or statement is link.statement
        if (residual := condition.residual) and condition.letters & letters and not is_open:
            residuals[residual] = condition.line
    recent = list(residuals)[:-4:-1]
    for chosen in [*([residual] for residual in recent), *([recent[:2]] * (len(recent) > 1))]:
        lines = " and ".join(f"line {residuals[residual]}" for residual in chosen)
        yield replace(reading, residuals=tuple(chosen), note=f"if {lines} holds")
