"""`checker verify` fails when any one of the five pieces is broken."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import CAVITY, Graded, needs_linux, run, write_files

from checker.model.course import Library
from checker.model.helpers import with_helpers
from checker.verifying.verify import verify

GUIDE = Path(__file__).parents[1] / "docs" / "authors.md"
EXERCISE, REFERENCE = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.S)[
    :2
]
DEFINITION = 'proof.define("v", m2 - m1**2)'
SOLUTION = "def solve(m1, m2):\n    return m2 - m1**2"

# What to replace, with what, and the complaint that must follow.
BREAKAGES = {
    "statement absent": (
        '"""Return the variance."""',
        "...",
        "statement: The file needs a docstring",
    ),
    "statement omits an input": ("second moment m2", "second moment", "never mentions m2"),
    "stub misdescribes an input": (
        "First = Annotated[float, reals()",
        "First = Annotated[float, positives()",
        "not what the stub says",
    ),
    "input not drawn": ("m2: Second", "m2: float", "say how to draw m2"),
    "verifier wrong": (
        ".total_variance",
        ".total_variance * 1.0001",
        "verifier: The verifier by_quad",
    ),
    "verifier absent": ("@gaussian_variance.verifier", "", "There is no verifier"),
    "verifier never applies": (
        "variance.verifier",
        "variance.verifier(when=lambda m2: m2 < 0)",
        "no case",
    ),
    "verifier leans on the solution": (
        "from typing",
        "import reference.hw\nfrom typing",
        "independent",
    ),
    "step false": ('moment", v + m1**2)', 'moment", v + m1)', "derivation: The step"),
    "steps stop short": ('    proof.step("substitute v", m2)\n', "", "stop short of the claim"),
    "result not derived": (
        "    return v\n",
        '    return proof.define("u", m2 - m1**2)\n',
        "not derived",
    ),
    "derivation absent": ("@gaussian_variance.derivation", "", "There is no derivation"),
    "solution wrong": (SOLUTION, SOLUTION + " * 1.0001", "verifier: The verifier"),
    "solution differs from the derivation": (SOLUTION, SOLUTION + " + 1", "derived result differs"),
    "solution is NaN": (SOLUTION, SOLUTION + " + float('nan')", "is NaN"),
    "solution raises": (SOLUTION, SOLUTION + " / 0", "variance.py:16: ZeroDivisionError"),
    "solution absent": ("@gaussian_variance.solution", "", "has no solution"),
    "cases ill-conditioned": ("draw(positives())", "draw(positives(1e-8, 2e-8))", "Rounding alone"),
    "slip is right": ("return m1**2 - m2", "return m2 - m1**2", "The slip sign passes"),
    "slips alike": ("return m1**2 - m2", "return m2 - m1", "sign is taken for mean_not_squared"),
    "slip has no sentence": ('"""Can a variance be negative?"""', "", "needs a docstring"),
    "only one slip": ("@gaussian_variance.slip\ndef sign", "def sign", "at least 2 slips"),
}


def course(folder, old="", new=""):
    assert old in EXERCISE + REFERENCE
    files = {"exercises/hw/variance.py": EXERCISE, "reference/hw/variance.py": REFERENCE}
    write_files(folder, {name: text.replace(old, new) for name, text in files.items()})
    return Library([folder]).exercise("hw-variance")


def test_the_guides_exercise_verifies(tmp_path):
    findings = verify(course(tmp_path), seed=0)
    assert findings.problems == []
    assert (findings.slips, findings.cases, findings.verified_cases) == (2, 24, 24)


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_piece_is_found(tmp_path, breakage):
    old, new, complaint = BREAKAGES[breakage]
    assert complaint in " ".join(verify(course(tmp_path, old, new), seed=0).problems)


def test_claims_about_a_solution_must_exclude_a_slip(tmp_path):
    start, end = REFERENCE.index("def derive"), REFERENCE.index("@gaussian_variance.solution")
    enumeration = """def derive(proof, solution):
    proof.exhaust("constants", range(5), lambda c: {})
"""
    sound, empty = (enumeration.format(test) for test in ("solution(c, c * c) == 0", "c < 5"))
    assert verify(course(tmp_path / "a", REFERENCE[start:end], sound), 0).problems == []
    assert (
        "say too little"
        in verify(course(tmp_path / "b", REFERENCE[start:end], empty), 0).problems[0]
    )


def test_the_command_exits_with_1_and_says_what_failed(tmp_path):
    course(tmp_path, *BREAKAGES["slip is right"][:2])
    result = run("verify", "hw-variance", "prml-6.7", "--json", cwd=tmp_path)
    own, bundled = json.loads(result.stdout)["exercises"]
    assert result.returncode == 1
    assert (own["id"], own["ok"]) == ("hw-variance", False)
    assert (bundled["ok"], bundled["evidence"], bundled["slips"]) == (True, "proved", 4)


@needs_linux
def test_an_own_course_mixes_with_the_bundled_one_and_stays_secret(tmp_path):
    solution = course(tmp_path).reference_path
    answer = f"open({str(solution)!r})\ngaussian_variance = lambda m1, m2: m2 - m1 * m1\n"
    config = "exercises:\n  hw-variance: 1\n  prml-10.38: {cavity: 2}"
    graded = Graded(tmp_path, {"s.py": answer + CAVITY}, config=config)
    assert graded.students["s"]["total"] == 3
    assert "PermissionError" in graded.notes("s")


def test_mutants_that_pass_are_listed(tmp_path):
    # No input has a mean past 5, so nothing can show what happens there.
    course(tmp_path, SOLUTION, SOLUTION + " + max(m1 - 5, 0)")
    result = run("verify", "--mutants", "--json", cwd=tmp_path)
    mutants = json.loads(result.stdout)["exercises"][0]["mutants"]
    assert mutants["rejected"] >= 8
    assert any("constant, `5` → `6`" in text for text in mutants["harmless"])
    assert not any("`m1 ** 2` →" in text for text in mutants["harmless"] + mutants["missed"])
    assert "that change behaviour were rejected" in run("verify", "--mutants", cwd=tmp_path).stdout


def test_mutants_reach_helpers_and_leave_them_unchanged():
    exercise = Library().exercise("prml-10.38")
    functions = with_helpers(exercise.solved_parts()[1].solve)
    assert [function.__name__ for function in functions] == ["normaliser", "weigh", "log_isotropic"]
    assert verify(exercise, seed=0, mutants=True).mutants.rejected > 40
    assert verify(exercise, seed=0).ok


def test_a_misprint_must_be_shown_false_by_a_verifier(tmp_path):
    misprint = '\n@gaussian_variance.slip\ndef printed_form(m1, m2):\n    """Wrong."""\n'
    misprint += "    return m2 - m1 * abs(m1)\n"
    exercise = course(tmp_path, "variance.verifier", "variance.verifier(when=lambda m1: m1 > 0)")
    exercise.reference_path.write_text(REFERENCE + misprint)
    assert verify(exercise, seed=0).problems == [
        "gaussian_variance, verifier: No verifier shows that printed_form is false."
    ]


@pytest.mark.parametrize("target", [".", "exercises/hw/variance.py"])
def test_the_pytest_plugin_has_one_test_for_each_exercise(tmp_path, target):
    def pytest_in(folder):
        command = [sys.executable, "-m", "pytest", "-q", "--checker-seed=7", target]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True)

    course(tmp_path / "sound")
    course(tmp_path / "broken", *BREAKAGES["step false"][:2])
    assert "1 passed" in pytest_in(tmp_path / "sound").stdout
    failed = pytest_in(tmp_path / "broken")
    assert failed.returncode == 1
    assert "is false" in failed.stdout
    assert "checker verify hw-variance --seed 7" in failed.stdout


def test_the_manual_is_a_site_that_needs_no_network(tmp_path):
    course(tmp_path, "second moment m2.", "second moment m2.\n\nErratum: <b>The</b> sign is wrong.")
    assert run("manual", "hw-variance", "prml-10.39", cwd=tmp_path).returncode == 0
    pages = {
        path.stem: path.read_text(encoding="utf-8") for path in (tmp_path / "manual").iterdir()
    }
    assert sorted(pages) == ["errata", "hw-variance", "index", "prml-10.39"]
    for words in ("<math", "substitute v", "proved", "24 of the 24", "Can a variance be negative?"):
        assert words in pages["hw-variance"]
    assert "&lt;b&gt;The&lt;/b&gt; sign is wrong." in pages["errata"]
    assert "[10.223] as printed" in pages["errata"]
    links = {link for page in pages.values() for link in re.findall(r'(?:href|src)="(.*?)"', page)}
    assert links == {f"{name}.html" for name in pages}


def test_the_manual_publishes_no_solution_that_fails(tmp_path):
    course(tmp_path, *BREAKAGES["solution wrong"][:2])
    assert run("manual", cwd=tmp_path).returncode == 1
    page = (tmp_path / "manual/hw-variance.html").read_text(encoding="utf-8")
    assert "failed" in page
    assert "def solve" not in page
