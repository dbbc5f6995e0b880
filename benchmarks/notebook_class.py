"""A class of notebooks that all differ, in a form that both nbgrader and we can grade."""

import random
from string import Template
from typing import Any

import numpy as np

from checker.judging.judge import Judge
from checker.model.course import Library

POINTS = 2
WRONG_SHARE = 0.3

_SETUP = """\
import numpy as np
import sympy as sp
from scipy import stats

def log_density(x, mean, variance):
    return stats.norm.logpdf(x, mean, np.sqrt(variance)).sum()"""

# For each part: a right answer, and a piece of it with what a slip turns that into.
ANSWERS = {
    "gaussian_product": (
        """def gaussian_product(a, A, b, B):
    P, Q = np.linalg.inv(A), np.linalg.inv(B)
    C = np.linalg.inv(P + Q)
    return stats.multivariate_normal.pdf(a, b, A + B), C @ (P @ a + Q @ b), C""",
        ("P @ a + Q @ b", "Q @ a + P @ b"),
    ),
    "cavity": (
        """def cavity(m, v, m_n, v_n):
    v_cav = 1 / (1 / v - 1 / v_n)
    return m + v_cav / v_n * (m - m_n), v_cav""",
        ("(m - m_n)", "(m_n - m)"),
    ),
    "clutter_normalizer": (
        """def clutter_normalizer(x, m_cav, v_cav, w, a):
    signal, clutter = log_density(x, m_cav, v_cav + 1), log_density(x, 0, a)
    return (1 - w) * np.exp(signal) + w * np.exp(clutter)""",
        ("v_cav + 1", "v_cav"),
    ),
    "clutter_moments": (
        """def clutter_moments(x, m_cav, v_cav, w, a):
    signal = np.log(1 - w) + log_density(x, m_cav, v_cav + 1)
    rho = np.exp(signal - np.logaddexp(signal, np.log(w) + log_density(x, 0, a)))
    step = v_cav / (v_cav + 1) * (x - m_cav)
    spread = rho * (1 - rho) * (step @ step) / len(x)
    return m_cav + rho * step, v_cav - rho * v_cav**2 / (v_cav + 1) + spread""",
        (" / len(x)", ""),
    ),
    "clutter_site": (
        """def clutter_site(m, v, m_cav, v_cav, Z):
    v_n = 1 / (1 / v - 1 / v_cav)
    m_n = m_cav + (v_n + v_cav) / v_cav * (m - m_cav)
    gap = np.sum((m_n - m_cav) ** 2) / (2 * (v_n + v_cav))
    return m_n, v_n, np.log(Z) + len(m) / 2 * np.log(v_cav / v) + gap""",
        ("np.log(Z) + ", ""),
    ),
}

_EXPLORATIONS = (
    "draws = np.random.default_rng({k}).normal(size=({n}, 3))\nprint(np.cov(draws.T))",
    "stats.norm(0, {n}).cdf(np.linspace(-3, 3, {k}))",
    "t, s = sp.symbols('t s')\nsp.expand((t - {k}) ** 2 / s + (t + {n}) ** 2)",
    "t = sp.Symbol('t')\nsp.diff(-((t - {n}) ** 2) / {k}, t)",
    "M = np.random.default_rng({n}).normal(size=(4, 4))\nnp.linalg.eigvalsh(M @ M.T + {k})",
)

_PLOTS = (
    """xs = np.linspace(-$k, $k, 200)
plt.figure()
plt.plot(xs, stats.norm.pdf(xs, 0, $k / 3), label="prior")
plt.plot(xs, stats.norm.pdf(xs, 1, $k / 5), label="posterior")
plt.xlabel("x"); plt.legend(); plt.show()""",
    """fig, ax = plt.subplots()
ax.hist(np.random.default_rng($k).normal(size=500), bins=20)
ax.set_title("draws"); plt.show()""",
    """plt.figure()
plt.imshow(np.cov(np.random.default_rng($k).normal(size=(6, 30))))
plt.colorbar(); plt.show()""",
)
_DERIVATIONS = (
    r"""Let \($F\) and \($G\) be symmetric positive definite matrices.
\[ ($F^{-1} + $G^{-1})^{-1} = ($F^{-1} ($G + $F) $G^{-1})^{-1} = $G ($F $plus $G)^{-1} $F \]""",
    r"""Completing the square, for scalars:
\[ \frac{(x - m)^2}{v} + $k x = \frac{x^2 - 2 m x + m^2}{v} + $k x
= \frac{x^2}{v} $plus \left($k - \frac{2m}{v}\right) x + \frac{m^2}{v} \]""",
    r"""For the normaliser, with \(w > 0\) and \(s > 0\):
\[ \frac{\partial}{\partial t} \ln(w + s e^{$k t}) = \frac{$k s e^{$k t}}{w + s e^{$k t}}
= $k - \frac{$k w}{w $plus s e^{$k t}} \]""",
)


def grading_yml() -> str:
    owners = Library().by_part
    named: dict[str, list[str]] = {}
    for name in ANSWERS:
        named.setdefault(owners[name].id, []).append(f"{name}: {POINTS}")
    return "exercises:\n" + "".join(f"  {e}: {{{', '.join(p)}}}\n" for e, p in named.items())


def source_notebook() -> dict[str, Any]:
    """nbgrader's master copy. Its hidden tests hold as many cases as we judge on."""
    cells = [_cell("markdown", "# Homework"), _cell("code", _SETUP)]
    for name, (answer, _) in ANSWERS.items():
        test = f"### BEGIN HIDDEN TESTS\n{hidden_test(name)}\n### END HIDDEN TESTS"
        cells += [
            _cell("markdown", f"## {name}"),
            _cell("code", answer, grade_id=name, solution=True),
            _cell("code", test, grade_id=f"test_{name}", grade=True, locked=True, points=POINTS),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4}


def filled_in(
    released: dict[str, Any], rng: random.Random, is_illustrated: bool = False
) -> tuple[dict[str, Any], dict[str, int]]:
    """One student's notebook and the marks that it deserves: 25 cells, and 7 if illustrated."""
    cells, marks = [], {}
    for cell in released["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if name in ANSWERS:
            answer, slip = ANSWERS[name]
            marks[name] = 0 if rng.random() < WRONG_SHARE else POINTS
            cell = cell | {"source": answer if marks[name] else answer.replace(*slip)}
        cells.append(cell)
    while len(cells) < 25:
        code = rng.choice(_EXPLORATIONS).format(k=rng.randint(2, 40), n=rng.randint(10, 500))
        cells.insert(rng.randint(2, len(cells)), _cell("code", code))
    if is_illustrated:
        cells.insert(2, _cell("code", "import matplotlib.pyplot as plt"))
        for kind, text in (
            *(("code", p) for p in _PLOTS),
            *(("markdown", d) for d in _DERIVATIONS),
        ):
            cells.insert(rng.randint(3, len(cells)), _cell(kind, _varied(text, rng)))
    return released | {"cells": cells}, marks


def _varied(text: str, rng: random.Random) -> str:
    """With numbers and letters of its own, and at times a wrong sign."""
    first, second = rng.sample("ABCMPQ", 2)
    sign = "-" if rng.random() < WRONG_SHARE else "+"
    return Template(text).safe_substitute(k=rng.randint(2, 40), F=first, G=second, plus=sign)


def hidden_test(name: str) -> str:
    exercise = Library().by_part[name]
    part = exercise.solved_part(name)
    judge = Judge(exercise, part, seed=0)
    table = [
        [
            [np.asarray(value).tolist() for value in values.values()]
            for values in (case.inputs, right)
        ]
        for case, right in zip(judge.cases, judge.expected, strict=True)
    ]
    return f"""inf = np.inf
for inputs, expected in {table}:
    got = {name}(*[np.array(x) if isinstance(x, list) else x for x in inputs])
    for ours, right in zip(got if len(expected) > 1 else [got], expected):
        np.testing.assert_allclose(ours, right, rtol=1e-6, atol=1e-9 * np.abs(right).max())"""


def _cell(kind: str, source: str, **grading: Any) -> dict[str, Any]:
    defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    metadata = {"nbgrader": defaults | grading} if grading else {}
    outputs: dict[str, Any] = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata} | outputs
