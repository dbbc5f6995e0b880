"""Verdicts on written mathematics."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.audit import Step, audit_markdown

CASES = {
    f"{path.stem}-{number}": text
    for path in sorted(Path(__file__).with_name("audit_cases").glob("*.txt"))
    for number, text in enumerate(path.read_text(encoding="utf-8").split("\n---\n"), 1)
}
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)


def audit(text: str, seconds: float = 30) -> list[Step]:
    return audit_markdown([("notes.md", text)], seconds)


def verdicts(text: str) -> list[str]:
    return [step.verdict for step in audit(text)]


def false_lines(case: str) -> set[int]:
    return {number for number, line in enumerate(case.split("\n"), 1) if line.endswith("%!")}


def test_labelled_cases_raise_no_false_alarm_and_most_errors_are_located() -> None:
    located = errors = 0
    for name, case in CASES.items():
        steps, false = audit(case.replace("%!", "")), false_lines(case)
        wrong = {step.line for step in steps if step.verdict == "wrong"}
        assert wrong <= false, name
        assert not false & {step.line for step in steps if step.verdict == "holds"}, name
        located, errors = located + len(wrong), errors + len(false)
    assert located >= 0.9 * errors > 50


def test_a_step_is_judged_where_a_stated_equation_and_its_sizes_hold() -> None:
    given = r"$\mathbf{W}$ is $N \times K$, $K < N$ and $\mathbf{W}^T\mathbf{W}=\mathbf{I}$."
    p = r"\mathbf{W}\mathbf{W}^T"
    chain = rf"$$(\mathbf{{I}}-{p})^2 = \mathbf{{I}}-{p} = \mathbf{{I}}+{p}$$"
    assert verdicts(f"{given}\n\n{chain}")[-2:] == ["holds", "wrong"]


def test_a_wrong_step_has_its_line_sides_counterexample_and_repair() -> None:
    left = r"\mathbf{A}(\mathbf{A}+\mathbf{B})^{-1}\mathbf{B}"
    right = r"\mathbf{A}^{-1}+\mathbf{B}^{-1}"
    (step,) = audit(f"Hence\n\n$$\n{left}\n= {right}\n$$")
    assert (step.file, step.line, step.verdict) == ("notes.md", 5, "wrong")
    assert (step.left, step.right) == (left, right)
    assert "𝐀 = [" in step.counterexample
    assert "an inverse is missing on (𝐀⁻¹+𝐁⁻¹)" in step.repair


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$(a+b)^2 = c + 2ab$$ where $c = a^2 + b^2$.", ["holds", "definition"]),
        (r"Solve $$(x-1)^2 = x + 1$$", ["unchecked"]),
        (r"$$\frac{1}{3} \approx 0.333$$ $$\frac{2}{3} \approx 0.68$$", ["holds", "wrong"]),
        (r"$$p(x) = \frac{1}{\sqrt{\pi}} e^{-x^2/2}$$", ["wrong"]),
        (r"$$p(x) = \frac{1}{\sqrt{2\pi}} e^{-x^2/2}$$", ["definition"]),
        (r"$$p(y) = \mathcal{N}(x \mid 0, 1)$$", ["wrong"]),
        (r"$$p(x, y) = p(x \mid y) p(y)$$", ["holds"]),
        (r"$$\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]$$", ["unchecked"]),
        ("```\n$1 + 1 = 3$\n```\nand `$1 = 2$` cost $5 or $6.", []),
        (r"$\newcommand{\sq}[1]{(#1)^2}$ $$\sq{a+1} = a^2 + 2a + 1$$", ["holds"]),
    ],
)
def test_verdicts(text: str, expected: list[str]) -> None:
    assert verdicts(text) == expected


def test_symmetry_is_named_and_never_assumed() -> None:
    claim = r"$$\nabla_{\bm x} \bm x^T \bm A \bm x = 2 \bm A \bm x$$"
    (step,) = audit(claim)
    assert step.verdict == "unchecked"
    assert "𝐀 is symmetric" in step.message
    assert verdicts(r"Let $\bm A$ be any square matrix. " + claim) == ["wrong"]
    assert verdicts(r"<!-- audit: $\bm A$ is symmetric -->" + claim) == ["holds"]


def test_a_wrong_density_is_not_excused_by_its_copy() -> None:
    section = "# Exercise\n$$p(x) = \\frac{1}{\\sqrt{\\pi}} e^{-x^2/2}$$\n"
    assert verdicts(2 * section) == ["wrong", "wrong"]


def test_cells_share_a_scope() -> None:
    cells = [("one", "Let $c = a + 1$."), ("two", "\n$$2c - 2 = 2a$$")]
    found = [(step.file, step.line, step.verdict) for step in audit_markdown(cells, 5)]
    assert found == [("one", 1, "definition"), ("two", 2, "holds")]


@pytest.mark.parametrize(
    "formula",
    [
        r"9^{9^{9^{9}}} = 1",
        r"\mathbf{A}^{99999999} = \mathbf{A}\mathbf{A}^{99999998}",
        "(" * 3000 + "x" + ")" * 3000 + " = 1 + x",
        "{" * 3000 + "x" + "}" * 3000 + " = 1 + x",
        r"\def\a{\a\a} \a + 1 = 2",
        r"\sum_{i=1}^{999}\sum_{j=1}^{999}\sum_{k=1}^{999} ijk = 0",
        r"\int" * 9 + " e^{-x^2}" + " dx" * 9 + " = 1",
        "x" + "/x" * 700 + " = 1",
        r"__import__('os').system('true') + 1 = 2",
    ],
    ids=lambda formula: formula[:20],
)
def test_extreme_formulas_are_unchecked_quickly(formula: str) -> None:
    start = time.process_time()
    assert verdicts(f"$${formula}$$") == ["unchecked"]
    assert time.process_time() - start < 5


def test_the_allowance_of_work_ends_the_audit() -> None:
    steps = audit("$$(a+b)^2 = a^2 + 2ab + b^2$$\n" * 200, seconds=0.1)
    assert (len(steps), steps[0].verdict) == (200, "holds")
    assert "time allowed" in steps[-1].message


def test_threads_give_the_same_steps() -> None:
    texts = list(CASES.values())[:8]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(audit, texts)) == [audit(text) for text in texts]


arithmetic = st.recursive(
    st.integers(1, 9).map(lambda n: (str(n), n)),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(lambda p: (f"{p[0][0]} + {p[1][0]}", p[0][1] + p[1][1])),
        st.tuples(inner, inner).map(lambda p: (f"{p[0][0]} - ({p[1][0]})", p[0][1] - p[1][1])),
        st.tuples(inner, inner).map(lambda p: (f"({p[0][0]})({p[1][0]})", p[0][1] * p[1][1])),
    ),
    max_leaves=5,
)


@quick
@given(arithmetic)
def test_arithmetic_agrees_with_python(expression: tuple[str, int]) -> None:
    latex, value = expression
    assert verdicts(f"$${latex} = {value}$$") == ["holds"]
    assert verdicts(f"$${latex} = {value + 1}$$") == ["wrong"]


PIECES = (
    r"x n A \mathbf{x} \mathbf{A} 2 0 = = + - ^ _ { } ( ) [ ] | , & \\ \frac \sum \int dx p( \dots"
    r" \mathcal{N}( \mathbb{E}[ \partial \nabla \begin{bmatrix} \end{bmatrix} \sim \in < \text{ ' !"
    r" \left \def \newcommand \log \propto \approx $ $$ ^T \pdv \hat ²"
)


@settings(quick, max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=14))
def test_any_run_of_tokens_gets_verdicts(pieces: list[str]) -> None:
    steps = audit(f"Let $${' '.join(pieces)}$$")
    assert all(step.message and step.line == 1 for step in steps)
