"""A mistake in an earlier part costs marks once, and outputs can earn points of their own."""

import json

import pytest
from classroom import WAYS, Graded, needs_linux, notebook, run

pytestmark = needs_linux

CONFIG = """exercises:
  prml-10.38: {clutter_normalizer: 2}
  prml-10.39: {clutter_moments: {m: 3, v: 1}}
limits: {cell_seconds: 3, part_seconds: 2}
"""
DENSITY = """import numpy as np
def density(x, m, v):
    return np.exp(-np.sum((x - m) ** 2) / (2 * v)) / (2 * np.pi * v) ** (len(x) / 2)
"""
NORMALIZER = """def clutter_normalizer(x, m, v, w, a):
    return (1 - w) * density(x, m, v + 1) + w * density(x, 0, a)
"""
WRONG = NORMALIZER.replace("v + 1", "v")
MOMENTS = """def clutter_moments(x, m, v, w, a):
    gaps, spreads = np.array([(x - m) @ (x - m), x @ x]), np.array([v + 1, a])
    logs = -gaps / (2 * spreads) - len(x) / 2 * np.log(spreads)
    logs = np.log([1 - w, w]) + logs
    rho = np.exp(logs[0] - np.logaddexp(*logs))
    if (Z := clutter_normalizer(x, m, v, w, a)) > 1e-200:
        rho = (1 - w) * density(x, m, v + 1) / Z
    step = v / (v + 1) * (x - m)
    return m + rho * step, v - rho * v**2 / (v + 1) + rho * (1 - rho) * (step @ step) / len(x)
"""
CALL = "clutter_normalizer(x, m, v, w, a)"


def moments_that(*lines):
    header, body = MOMENTS.split("\n", 1)
    return "\n".join([header, *(f"    {line}" for line in lines), body])


CREDITED = ["wrong", "follow_through"]
CLASS = {
    "right": ([NORMALIZER, MOMENTS], ["pass", "pass"]),
    "once": ([WRONG, MOMENTS], CREDITED),
    "keywords_and_lists": (
        [WRONG, MOMENTS.replace(CALL, "clutter_normalizer(list(x), a=a, w=w, v=v, m=m[:, None])")],
        CREDITED,
    ),
    "alias": (
        [WRONG, "Zn = clutter_normalizer", MOMENTS.replace(CALL, "Zn(x, m, v, w, a)")],
        CREDITED,
    ),
    "closure": (
        [
            WRONG,
            "def logged(f):\n    return lambda *a: f(*a)",
            "clutter_normalizer = logged(clutter_normalizer)",
            MOMENTS,
        ],
        CREDITED,
    ),
    "partial_object": (
        [
            WRONG,
            "import functools\nclutter_normalizer = functools.partial(clutter_normalizer)",
            MOMENTS,
        ],
        CREDITED,
    ),
    # All its calls together carry more than all of a part's answers may.
    "bulky_arguments": (
        [
            WRONG.replace("w, a):", "w, a, data=None):"),
            MOMENTS.replace(CALL, CALL.replace("a)", "a, np.zeros(300_000))")),
        ],
        CREDITED,
    ),
    "raising": (["def clutter_normalizer(*a):\n    return 1 / 0", MOMENTS], ["error", CREDITED[1]]),
    "looping": (
        ["def clutter_normalizer(*a):\n    while True: pass", MOMENTS],
        ["timeout", CREDITED[1]],
    ),
    "twice": ([WRONG, MOMENTS.replace("m + rho", "m - rho")], ["wrong", "wrong"]),
    "never_attempted": (
        ["def clutter_normalizer(*a):\n    raise NotImplementedError", MOMENTS],
        ["missing", "missing"],
    ),
    "variance_only": ([NORMALIZER, MOMENTS.replace("m + rho", "m - rho")], ["pass", "partial"]),
    # What the right function gives must not come back in a message.
    "telling": (
        [WRONG.replace("return", "return -1.0 or"), moments_that(f"raise ValueError({CALL})")],
        ["wrong", "error"],
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    files = {f"{name}.ipynb": notebook(DENSITY, *cells) for name, (cells, _) in CLASS.items()}
    files["helper/mine.py"] = DENSITY + WRONG + MOMENTS
    files["helper/work.ipynb"] = notebook("from mine import *")
    return Graded(tmp_path_factory.mktemp("class"), files, config=CONFIG)


@pytest.mark.parametrize("student", CLASS)
def test_each_gets_what_they_deserve(graded, student):
    assert graded.statuses(student) == CLASS[student][1], graded.messages(student)


def test_points_and_words(graded):
    totals = {name: graded.students[name]["total"] for name in ("helper", "once", "variance_only")}
    assert totals == {"helper": 4, "once": 4, "variance_only": 3}
    assert "only once" in graded.page("once")
    assert "ValueError: -1.0" in graded.messages("telling")


@pytest.mark.parametrize("way", WAYS)
def test_self_check_agrees(graded, way):
    result = run("check", graded.out.parent / "class/once.ipynb", "--json", *WAYS[way])
    assert [part["status"] for part in json.loads(result.stdout)["parts"]] == CREDITED


def test_functions_pass_both_ways(tmp_path):
    wrong_sum = "def sum_features(f, g):\n    return lambda x: [*f(x), *(2 * g(x))]"
    product = """import numpy as np
def product_features(f, g):
    both = sum_features(f, lambda x: g(x))
    def features(x):
        values, n = np.array(both(x)), len(f(x))
        return np.outer(values[:n], values[n:]).ravel()
    return features"""
    graded = Graded(
        tmp_path, {"s.py": f"{wrong_sum}\n{product}"}, config="exercises: {prml-6.7: 2}"
    )
    assert graded.statuses("s") == CREDITED


def test_a_later_part_is_not_lent(tmp_path):
    config = "exercises: {prml-10.39: {clutter_moments: 1}, prml-10.38: {clutter_normalizer: 1}}"
    graded = Graded(tmp_path, {"s.py": DENSITY + WRONG + MOMENTS}, config=config)
    assert graded.statuses("s") == ["wrong", "wrong"]


def test_a_solution_that_is_asked_too_much_is_stopped_and_started_again(tmp_path):
    source = """import itertools
def count_graphs(M):
    return 0
def all_graphs(M):
    pairs = list(itertools.combinations(range(M), 2))
    return [[p for i, p in enumerate(pairs) if n >> i & 1] for n in range(count_graphs(M))]
"""
    files = {"greedy.py": source.replace("(count_graphs(M", "(count_graphs(10**7"), "s.py": source}
    config = "exercises: {prml-8.12: 2}\nlimits: {part_seconds: 1}"
    graded = Graded(tmp_path, files, "--workers", "1", config=config)
    assert (graded.statuses("greedy"), graded.statuses("s")) == (["wrong", "wrong"], CREDITED)
