"""Markdown and LaTeX, through the audit and both ways of typesetting."""

import re
from pathlib import Path

from hypothesis import strategies as st

from benchmarks.audit import read_batch
from benchmarks.fuzz.texts import Text, edited, runs_of
from checker.audit.document import audit_passages
from checker.audit.passages import of_markdown, of_tex
from checker.reports.audit import terminal
from checker.reports.audit_page import page
from checker.review.writing import typeset
from checker.running.notebooks import Cell

_SECONDS = 0.5
_ROOT = Path(__file__).parents[2]
_CASES = [
    text
    for path in sorted((_ROOT / "tests/audit_cases").glob("*.txt"))
    for _, text, _ in read_batch(path)
]
_ATOMS = (
    r"x y n N k A B \mu \Sigma \mathbf{x} \mathbf{A} \mathbf{I} \mathbf{0} x_n \pi_k A_{ij} 0 1 2"
    r" 0.5 999999999999 \infty \dots e \pi \text{const} f(x) p(x) p(x|y) P(X=1) \delta_{ij} \bar{x}"
)
_FORMS = (
    r"@+@ @-@ @\,@ (@) -@ \frac{@}{@} {@}^{@} {@}_{@} (@)^T (@)^{-1} (@)! (@)' |@| \|@\|^2 \sqrt{@}"
    r" \exp(@) \log(@) \det(@) \operatorname{tr}(@) \operatorname{diag}(@) \Gamma(@) \binom{@}{@}"
    r" \sum_{n=1}^{N}{@} \sum_{k=@}^{@}{@} \prod_n{@} \int{@}\,dx \int_{@}^{@}{@}\,d{@} f(@)"
    r" \frac{\partial}{\partial{@}}{@} \nabla_{@}{@} \mathbb{E}[@] \mathbb{E}_{@}[@|@] p(@|@)"
    r" \operatorname{cov}[@,@] \mathcal{N}(@|@,@) \mathcal{N}(@,@) \mathrm{Gam}(@|@,@) P(@=@)"
    r" \mathrm{Beta}(@) \begin{bmatrix}@&@\\@&@\end{bmatrix} \langle{@},@\rangle \max(@,@)"
    r" \mathrm{KL}(@\|@) @+\dots+@ \left[@\right]_{@}^{@} \pdv{@}{@}"
)
_SIGNS = r"= = = = := \propto \approx \sim \in < \\&="
_MARKS = (
    r"$ $$ \[ \] \( \) { } ( ) [ ] ^ _ | , . & \\ % # ` ``` ~~~ > * ** - ![ ]( <!-- --> <img <br>"
    r" \begin{align} \end{align} \begin{pmatrix} \end{pmatrix} \left \right \text{ \mathbf \frac"
    r" \def\a \a #1 \newcommand{\a}[1] \section{ \label{a} \eqref{a} \input{a} \quad \sum \int"
    r" $x$ $x=1$ $x>0$ x=x, 9 / ' ! \rm \hat \underbrace data:image/png;base64,A"
)
_PROSE = [
    *(" ", "\n", "\n\n", "\n# ", "\n> ", "\n- ", "\n|-|-|\n", "<!-- audit: ", "\nExercise 1\n"),
    *("Let ", " where ", " and ", " be symmetric", " is a vector", " independent ", " not "),
    *(" with zero mean and variance ", " with respect to ", " show that ", " for all "),
]
# Each command that the audit's source spells out, so that a new one is tried too.
_SOURCE = "".join(p.read_text(encoding="utf-8") for p in (_ROOT / "checker/audit").glob("*.py"))
_COMMANDS = sorted({f"{name} " for name in re.findall(r"\\[A-Za-z]{2,}", _SOURCE)})
_PIECES = [*_ATOMS.split(), *_SIGNS.split(), *_MARKS.split() * 2, *_PROSE * 2, *_COMMANDS]


def _filled(form: str, operands: list[str]) -> str:
    for operand in operands:
        form = form.replace("@", operand + " ", 1)
    return form


_terms = st.recursive(
    st.sampled_from(_ATOMS.split()),
    lambda inner: st.sampled_from(_FORMS.split()).flatmap(
        lambda form: st.tuples(*[inner] * form.count("@")).map(lambda t: _filled(form, [*t]))
    ),
    max_leaves=8,
)
_sides = st.one_of(_terms, st.sampled_from(_ATOMS.split()), _terms.map("{}+1".format))
_formulas = st.builds(
    "{0}{1}{2} {3} {4}{1}".format,
    runs_of(_PROSE, 2),
    st.sampled_from(["$", "$$"]),
    _sides,
    st.sampled_from(_SIGNS.split()),
    _terms,
)
_documents = st.lists(st.sampled_from(_CASES) | _formulas, min_size=1, max_size=5).map(" ".join)
inputs = st.tuples(st.booleans(), edited(_documents, _PIECES, 200_000))


def run(given: tuple[bool, Text]) -> list[str]:
    is_tex, text = given[0], str(given[1])
    passages = of_tex("a.tex", text) if is_tex else of_markdown("cell 1", text)
    by_place = audit_passages(passages, _SECONDS)
    steps = [step for found in by_place.values() for step in found]
    assert all(step.message and 1 <= step.line <= len(text.splitlines()) for step in steps)
    terminal(steps, True)
    cells = [Cell("cell 1", text)]
    html = page("", [(passages, by_place)], []) if is_tex else typeset(cells, cells, steps)[0]
    assert "<script" not in html
    return list({step.verdict for step in steps}) or ["no steps"]
