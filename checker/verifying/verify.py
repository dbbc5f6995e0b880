"""Validates exercises, piece by piece."""

import multiprocessing
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from checker.errors import CourseError
from checker.judging.judge import Judge
from checker.model.contest import Contest
from checker.model.course import Exercise
from checker.model.part import Part
from checker.proof.proof import Evidence, ProofError
from checker.verifying.contests import Handout, VerifiedContest, check_rules
from checker.verifying.derivation import DerivedResult
from checker.verifying.mutants import Survivors, try_mutants
from checker.verifying.pictures import check_pictures
from checker.verifying.pieces import check_cases, check_slips, check_statement
from checker.verifying.verifiers import count_verified_cases


@dataclass
class Findings:
    """What `verify` found in one exercise."""

    id: str
    problems: list[str] = field(default_factory=list)
    slips: int = 0
    cases: int = 0
    verified_cases: int = 0
    evidence: Evidence = Evidence.PROVED
    cited: set[str] = field(default_factory=set)
    cpu_seconds: float = 0.0
    mutants: Survivors | None = None

    @property
    def ok(self) -> bool:
        return not self.problems


@dataclass(frozen=True)
class VerifiedPart:
    part: Part
    cases: int
    verified_cases: int
    derived: DerivedResult


def for_each[Result](
    work: Callable[[Exercise], Result], exercises: Sequence[Exercise], workers: int
) -> Iterator[Result]:
    """In order, on several processes."""
    if min(workers, len(exercises)) <= 1:
        yield from map(work, exercises)
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(min(workers, len(exercises)), context) as pool:
        # A copy leaves behind the imported module, which cannot be sent to a worker.
        yield from pool.map(work, map(replace, exercises))


def verify(
    exercise: Exercise,
    seed: int,
    mutants: bool = False,
    on_part: Callable[[VerifiedPart], None] = lambda part: None,
    on_contest: Callable[[VerifiedContest], None] = lambda contest: None,
) -> Findings:
    findings, started = Findings(exercise.id), time.process_time()
    with _recorded(findings, exercise, "loading"):
        for part in exercise.solved_parts():
            with _recorded(findings, exercise, f"{part.name}, solution"):
                _verify_part(findings, Judge(exercise, part, seed), seed, on_part)
        for contest in exercise.solved_contests():
            with _recorded(findings, exercise, f"{contest.name}, data"):
                _verify_contest(findings, exercise, contest, seed, on_contest)
    findings.cpu_seconds = time.process_time() - started
    if not findings.ok:
        findings.evidence = Evidence.CHECKED
    elif mutants:
        with _recorded(findings, exercise, "mutants"):
            findings.mutants = try_mutants(exercise, seed)
    return findings


def _verify_part(
    findings: Findings, judge: Judge, seed: int, on_part: Callable[[VerifiedPart], None]
) -> None:
    part, verified = judge.part, 0
    findings.slips += len(part.slips)
    findings.cases += len(judge.marked)
    piece = partial(_recorded, findings, judge.exercise)
    with piece(f"{part.name}, statement"):
        check_statement(judge)
    with piece(f"{part.name}, cases"):
        check_cases(judge)
    with piece(f"{part.name}, verifier"):
        findings.verified_cases += (verified := count_verified_cases(judge, seed))
    with piece(f"{part.name}, derivation"):
        derived = DerivedResult(part, seed)
        derived.check_against(judge)
        findings.evidence = min(findings.evidence, derived.evidence)
        findings.cited |= derived.proof.cited
        on_part(VerifiedPart(part, len(judge.marked), verified, derived))
    with piece(f"{part.name}, slips"):
        check_slips(judge)
    with piece(f"{part.name}, pictures"):
        check_pictures(judge)


def _verify_contest(
    findings: Findings,
    exercise: Exercise,
    contest: Contest,
    seed: int,
    on_contest: Callable[[VerifiedContest], None],
) -> None:
    """It has nothing to derive, and its one case is the seed's data."""
    findings.evidence = Evidence.CHECKED
    findings.cases += 1
    piece = partial(_recorded, findings, exercise)
    with piece(f"{contest.name}, statement"):
        check_rules(exercise, contest)
    handout = Handout(contest, seed)
    for check in (handout.check_repeatable, handout.check_secret, handout.check_pass_mark):
        with piece(f"{contest.name}, data"):
            check()
    with piece(f"{contest.name}, solution"):
        on_contest(handout.check_solution())
        findings.verified_cases += 1


@contextmanager
def _recorded(findings: Findings, exercise: Exercise, piece: str) -> Iterator[None]:
    try:
        yield
    except (CourseError, ProofError) as problem:
        findings.problems.append(f"{piece}: {problem}")
    except Exception as error:
        findings.problems.append(f"{piece}: {exercise.explain(error)}")
