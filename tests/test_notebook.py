"""`check`, in a plain Python process and in a real kernel."""

import re
import signal
from pathlib import Path

import nbformat
import numpy as np
import pytest
from bundled import LIBRARY, part_named, solution
from classroom import CAVITY, SUM, WAYS, WRONG_CAVITY, Graded, cavity_that, notebook
from nbclient import NotebookClient

from checker.judging.judge import Judge
from checker.notebook import trial
from checker.running.limits import Limits
from checker.runtime.stand_in import RESULT_NAMES

TOUR = Path(__file__).parents[1] / "notebooks" / "tour.ipynb"
SITE_FROM_CAVITY = """def divide(*moments):
    return cavity(*moments)

def clutter_site(m, v, m_cav, v_cav, Z):
    m_n, v_n = divide(m, v, m_cav, v_cav)
    gap = np.sum((m_n - m_cav) ** 2) / (2 * (v_n + v_cav))
    return m_n, v_n, np.log(Z) + len(m) / 2 * np.log(v_cav / v) + gap
"""


@pytest.fixture
def cell(capsys):
    """Runs code in one namespace, and gives what it printed."""

    def run(*sources):
        exec(compile("\n".join(sources), "work.py", "exec"), run.names)
        return capsys.readouterr().out

    run.names = {}
    run("import numpy as np\nfrom checker import check")
    return run


def executed(*sources):
    book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    return [cell.outputs for cell in NotebookClient(book, timeout=120).execute().cells]


@pytest.mark.parametrize(
    ("source", "result"),
    [
        (WRONG_CAVITY + "result = check(cavity)", "result"),
        ("@check\n" + WRONG_CAVITY, "cavity"),
        (WRONG_CAVITY + "check(cavity)", "check.last"),
    ],
)
def test_the_failing_input_is_at_hand(cell, source, result):
    printed = cell(source)
    result = eval(result, cell.names)
    assert f"v = {result.inputs['v']}" in printed
    result.inputs["m"][:] = np.nan
    for ours, function in (("returned", cell.names["cavity"]), ("expected", solution("cavity"))):
        np.testing.assert_equal(getattr(result, ours), function(**result.inputs))
    np.testing.assert_equal(result.rerun(), result.returned)
    assert result.expected.v_cav != result.returned[1]


def test_a_part_called_at_several_points_gives_one_failing_call(cell):
    cell.names["right"] = right = solution("beta_posterior_pdf")
    cell(
        "@check\ndef beta_posterior_pdf(*given):\n    return right(*given) * (1 + (given[0] > 0.5))"
    )
    result = cell.names["beta_posterior_pdf"]
    assert list(result.inputs) == list(part_named("beta_posterior_pdf").signature)
    assert result.expected == pytest.approx(right(**result.inputs))
    assert result.returned == pytest.approx(2 * result.expected)


def test_hints_come_one_at_a_time_and_hold_no_formula(cell):
    assert "Adding the precisions" in cell("@check\n" + WRONG_CAVITY)
    hints = [cell("cavity.hint()" if n % 2 else "check.hint()") for n in range(6)]
    given = [hint for hint in hints if hint.startswith("Hint")]
    assert len(set(given)) == len(given) >= 2
    assert "complete the square" in "".join(given)
    assert not any("=" in hint or hint.count("\n") > 1 for hint in given)
    assert "no more hints" in hints[-1]
    assert "No hint is needed" in cell(CAVITY + "check(cavity).hint()")


def test_a_hint_names_the_inputs_that_are_never_read(cell):
    cell("@check\ndef cavity(m, v, site_mean, v_n):\n    return m, (lambda: v)()")
    assert "never reads `site_mean` or `v_n`." in cell("for _ in range(9): check.hint()")


def test_a_part_with_only_stored_cases_still_has_hints_and_inputs(cell, monkeypatch):
    for name in ("cavity", "clutter_site"):
        judge = Judge(LIBRARY.by_part[name], part := part_named(name), seed=0)
        stored = list(zip(judge.cases, judge.expected, strict=True))
        for piece, value in {"stored": stored, "solve": None, "slips": [], "derive": None}.items():
            monkeypatch.setattr(part, piece, value)
    assert "cavity: wrong" in cell("@check\n" + WRONG_CAVITY)
    assert "on paper" in cell("for _ in range(4): check.hint()")
    assert cell.names["cavity"].expected.v_cav > 0
    printed = cell(SITE_FROM_CAVITY, "check(clutter_site)")
    assert "clutter_site: wrong" in printed
    assert "It calls your `cavity`" in printed


@pytest.mark.parametrize(
    ("parameters", "status", "words"),
    [
        ("m, v, m_n", "error", "takes 3 arguments, but is called with 4. It lacks v_n."),
        ("m, v, m_n, v_n, D", "error", "It is not given D."),
        ("m, v, *, m_n, v_n", "error", "m_n, v_n by keyword only"),
        ("m, v_n, m_n, v", "wrong", "your v_n receives the value of v"),
        ("m, v, m_n, v_n, D=1, *, verbose=False", "pass", ""),
    ],
)
def test_a_wrong_signature_is_named_and_moves_no_verdict(cell, parameters, status, words):
    cell("@check\n" + CAVITY.replace("m, v, m_n, v_n", parameters))
    verdict = cell.names["cavity"].verdict
    assert verdict.status == status
    assert words in verdict.finding
    assert (verdict.diagnosis == "signature") == bool(words)


def test_other_names_for_the_parameters_are_no_mistake(cell):
    cell("@check\n" + re.sub(r"\bv\b", "variance", WRONG_CAVITY))
    assert cell.names["cavity"].verdict.diagnosis != "signature"


@pytest.mark.parametrize("name", ["cavitty", "Cavity"])
def test_a_misspelt_name_is_recognised(cell, name):
    assert "Did you mean cavity?" in cell("@check\n" + CAVITY.replace("cavity", name))
    assert not cell.names[name]


def test_a_wrong_part_that_is_called_is_named(cell):
    cell("@check\n" + WRONG_CAVITY, SITE_FROM_CAVITY)
    printed = cell("check(clutter_site)")
    assert "follow_through" in printed
    assert "It calls your `cavity`" in printed
    assert "cavity: wrong" in cell("check(cavity)"), "the student's own is put back"
    printed = cell(SITE_FROM_CAVITY.replace("+ gap", "- gap"), "check(clutter_site)")
    assert "clutter_site: wrong" in printed
    assert "still fails" in printed
    assert "It calls" not in cell(CAVITY, "check(clutter_site)")


def test_progress_covers_the_exercises_that_were_begun(cell):
    assert "No part is defined yet" in cell("assert not check()")
    helper = "def sum_features(table):\n    return table.sum()"
    misspelt = "def clutter_normaliser(x, m_cav, v_cav, w, a):\n    return 1"
    printed = cell(CAVITY, helper, misspelt, "def clutter_site(*_): return 0", "all = check()")
    assert {v.part: v.status for v in cell.names["all"].verdicts} == {
        "cavity": "pass",
        "clutter_normalizer": "missing",
        "clutter_moments": "missing",
        "clutter_site": "wrong",
        "ep_log_evidence": "missing",
    }
    assert "Is clutter_normaliser meant" in printed
    assert "1 of 5 parts pass" in printed
    assert "Z" in cell.names["check"].last.inputs
    with pytest.raises(TypeError, match="the function itself"):
        cell("check(None)")


def test_printing_is_shown_once_and_cut_short(cell):
    printed = cell("@check\n" + cavity_that("print('once')", "print('spam\\n' * 10**4)"))
    assert "cavity: pass" in printed
    assert printed.count("once") == 1
    assert len(printed) < 500


def test_an_endless_loop_is_stopped_at_its_line(cell, monkeypatch):
    monkeypatch.setattr(trial, "Limits", lambda: Limits(part_seconds=0.2))
    printed = cell("@check\n" + cavity_that("while True: print(v)"))
    assert "cavity: timeout" in printed
    assert "work.py, line 3" in printed


def test_hanging_on_a_case_that_decides_nothing_moves_no_verdict(cell, monkeypatch):
    monkeypatch.setattr(trial, "_UNMARKED_SECONDS", 0.1)
    hangs = cavity_that("while not (m.any() and m_n.any()): entered.append(1); del entered[1:]")
    assert "cavity: pass" in cell("entered = []", "@check\n" + hangs)
    assert "cavity: wrong" in cell("@check\n" + hangs.replace("1 / v - 1", "1 / v + 1"))
    assert cell.names["entered"]


def test_an_interrupt_tells_where_and_stops_the_cell(cell):
    cell.names["interrupt"] = lambda: signal.raise_signal(signal.SIGINT)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            cell("@check\n" + cavity_that("interrupt()"), "print('went on')")
    finally:
        signal.signal(signal.SIGINT, previous)
    printed = cell("print(list(check.last.inputs))")
    assert "It was interrupted" in printed
    assert "went on" not in printed
    assert "['m', 'v', 'm_n', 'v_n']" in printed


def test_in_a_kernel_the_result_is_typeset_and_points_at_cells():
    *_, (raised,), (drew,), (hint,) = executed(
        "import matplotlib.pyplot as plt\nfrom checker import check",
        "\n\ndef invert(v):\n    return 1 / v[0] < '<b>'",
        "%matplotlib inline\n@check\n" + cavity_that("invert(v)"),
        "@check\n" + WRONG_CAVITY.replace(":\n", ":\n    plt.figure(); display(v)\n", 1),
        "check.hint()",
    )
    for text in raised.data.values():
        assert "cell [3], line 4" in text
        assert "cell [2], line 4" in text
    assert "&lt;b&gt;" in raised.data["text/html"]
    assert "<mark>" in drew.data["text/html"]
    assert "m = np.array([" in drew.data["text/html"]
    assert "Hint 1 of" in hint.data["text/html"]


def test_the_tour_runs_and_shows_what_it_says():
    tour = nbformat.read(TOUR, 4)
    nbformat.validate(tour)
    NotebookClient(tour, timeout=120).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", [])]
    text = "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)
    shown = [
        "gaussian_product: wrong",
        "Hint 1",
        "gaussian_product: pass",
        "cell [",
        "1 of 2 parts",
    ]
    assert [words for words in shown if words not in text] == []
    assert "1 wrong" in text


@pytest.mark.parametrize("way", WAYS)
def test_all_that_a_notebook_may_ask_of_check_is_harmless_in_grading(tmp_path, way):
    uses = [f"cavity.{name}" for name in RESULT_NAMES] + [
        "result = check(sum_features); result.hint(); print(result.inputs['phi1'])",
        "sum_features = check(sum_features)",
        "assert check() and check()['cavity']; check.hint(); check.last.rerun()",
        "for result in check(): print(result.verdict.status)",
        "check.last.returned[0], cavity.expected.v_cav",
    ]
    work = notebook("from checker.notebook import check", "@check\n" + CAVITY, SUM, *uses)
    graded = Graded(tmp_path, {"ada.ipynb": work}, *WAYS[way])
    assert (graded.statuses("ada"), graded.notes("ada")) == (["pass", "pass"], "")


def test_grading_knows_every_name_of_a_result(cell):
    cell("@check\n" + CAVITY)
    public = {name for name in dir(cell.names["cavity"]) if not name.startswith("_")}
    assert public - {"was_interrupted"} == set(RESULT_NAMES)
