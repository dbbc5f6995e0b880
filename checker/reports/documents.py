"""The JSON that each command gives."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from checker.grading.book.results import ClassResults, Mark, StudentResult
    from checker.judging.verdict import Verdict
    from checker.model.course import Exercise
    from checker.running.advice import Advice
    from checker.verifying.verify import Findings

Document = dict[str, Any]


def of_exercise(exercise: "Exercise") -> Document:
    return {
        "id": exercise.id,
        "title": exercise.title,
        "parts": list(exercise.part_names),
        "contests": list(exercise.contest_names),
    }


def of_verdict(verdict: "Verdict") -> Document:
    return {
        "exercise": verdict.exercise,
        "part": verdict.part,
        "status": verdict.status.value,
        "message": verdict.message,
        "slip": verdict.slip or None,
        "diagnosis": verdict.diagnosis or None,
    }


def of_advice(advice: "Advice") -> list[Document]:
    fields = ("file", "line", "verdict", "message")
    return [{name: getattr(step, name) for name in fields} for step in advice.steps]


def of_findings(findings: "Findings") -> Document:
    return vars(findings) | {
        "ok": findings.ok,
        "evidence": findings.evidence.name.lower(),
        "cited": sorted(findings.cited),
        "mutants": findings.mutants and vars(findings.mutants),
        "cpu_seconds": round(findings.cpu_seconds, 2),
    }


def of_class(results: "ClassResults") -> Document:
    return {
        "title": results.scheme.title,
        "possible": results.scheme.points,
        "sandbox": results.sandbox,
        "notes": results.notes,
        "moved": [*map(vars, results.moves)],
        "leaderboards": {
            name: [{"student": s.student, "score": s.score, "rank": s.rank} for s in standings]
            for name, standings in results.leaderboards.items()
        },
        "students": [*map(_of_student, results.students)],
    }


def _of_student(result: "StudentResult") -> Document:
    return {
        "student": result.student,
        "name": result.identity.name,
        "total": result.total,
        "late_penalty": round(result.earned - result.total, 9),
        "lateness": result.lateness.note,
        "handed_in": result.handed_in,
        "file": result.file,
        "needs_attention": result.needs_attention,
        "notes": result.notes,
        "steps": of_advice(result.advice),
        "parts": [*map(_of_mark, result.marks)],
    }


def _of_mark(mark: "Mark") -> Document:
    return of_verdict(mark.verdict) | {
        "part": mark.item.name,
        "status": mark.status.value,
        "points": mark.points,
        "possible": mark.item.points,
        "bonus": mark.item.is_bonus,
        "awaits_marking": mark.awaits_marking,
        "comment": mark.manual.comment if mark.manual else "",
    }
