"""A wrong answer gets a picture that is true to it, and an odd one never costs the verdict."""

import re
from base64 import b64decode
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from xml.etree import ElementTree

import msgspec
import networkx as nx
import numpy as np
import pytest
from bundled import LIBRARY, solution
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats

from checker.errors import CourseError
from checker.judging.judge import Judge
from checker.judging.verdict import Status, Verdict
from checker.numeric import Mismatch, Target, expect_psd, expect_rising_bound, under_gaussian
from checker.numeric.comparison import wrong_entries
from checker.numeric.pictures import graph_of
from checker.numeric.pictures.kinds import Graph, HeatMap
from checker.reports.pages import render
from checker.reports.pictures.axes import Axis
from checker.reports.pictures.graph import GraphView
from checker.verifying.pictures import check_pictures


@cache
def judge(name, seed=0):
    exercise = LIBRARY.by_part[name]
    return Judge(exercise, exercise.solved_part(name), seed)


def failure(name, function, seed=0):
    """The verdict, and the inputs of the case that it shows."""
    verdict = judge(name, seed).judge_function(function)
    return verdict, judge(name, seed).cases[verdict.case].inputs


def points(plot, label):
    return np.array(next(series for series in plot.series if series.label == label).points).T


def images(*pictures):
    """The attributes of each <img>, after a trip through the gradebook's JSON."""
    verdict = Verdict("id", "part", Status.WRONG, pictures=pictures)
    assert msgspec.json.decode(msgspec.json.encode(verdict), type=Verdict) == verdict
    found = []

    class Collector(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("div", "img")
            found.extend([dict(attributes)] * (tag == "img"))

    Collector().feed(render("pictures.html", verdict=verdict))
    assert len(found) == len(pictures)
    for image in found:
        image["svg"] = ElementTree.fromstring(b64decode(image["src"].partition(",")[2]))
        geometry = " ".join(text for tag in image["svg"].iter() for text in tag.attrib.values())
        assert image["alt"] and not re.search(r"\b(nan|inf)\b", geometry)
    return found


def test_a_heat_map_marks_exactly_the_wrong_entries():
    def without_cross_terms(mu, Sigma, A, Q, C, R):
        mean, cov = solution("kalman_joint")(mu, Sigma, A, Q, C, R)
        return mean, np.diag(np.diag(cov))

    verdict, _ = failure("kalman_joint", without_cross_terms)
    (heat_map,) = (picture for picture in verdict.pictures if isinstance(picture, HeatMap))
    assert heat_map.marked == ((0, 1), (1, 0))
    assert heat_map.grids[0].rows[0][1] == 0 != heat_map.grids[1].rows[0][1]


def test_an_error_too_small_to_see_is_drawn_as_a_difference():
    expected = np.arange(1.0, 7.0)
    assert points(wrong_entries("v", expected + 1e-3, expected), "yours − expected")[
        1
    ] == pytest.approx(1e-3)
    matrix = expected.reshape(2, 3)
    assert [grid.label for grid in wrong_entries("M", matrix + 1e-3, matrix).grids] == [
        "yours − expected"
    ]


def test_a_density_is_drawn_only_at_the_points_of_the_shown_case():
    verdict, inputs = failure("beta_posterior_pdf", lambda mu, x, alpha, beta: 2 * mu)
    mu, expected = points(verdict.pictures[0], "expected")
    heads, tails = inputs["x"].sum(), (1 - inputs["x"]).sum()
    assert expected == pytest.approx(
        stats.beta.pdf(mu, inputs["alpha"] + heads, inputs["beta"] + tails)
    )
    assert points(verdict.pictures[0], "yours")[1] == pytest.approx(2 * mu)
    assert [*mu] == sorted(eval(verdict.inputs["each_mu"]))


def test_a_density_called_at_many_points_still_may_not_lose_its_tails():
    def tails_cut(x, X, h):
        density = solution("kde_density")(x, X, h)
        return density if density > 1e-14 * solution("kde_density")(X[0], X, h) else 0.0

    assert not judge("kde_density").judge_function(tails_cut).passed


def test_a_mean_and_a_variance_become_a_bell_curve():
    def shifted(*inputs):
        mean, variance = solution("rvm_predict")(*inputs)
        return mean + variance**0.5, 3 * variance

    verdict, inputs = failure("rvm_predict", shifted)
    mean, variance = shifted(*inputs.values())
    x, density = points(verdict.pictures[0], "yours")
    assert density == pytest.approx(stats.norm.pdf(x, mean, variance**0.5))


def test_what_is_no_gaussian_is_not_drawn_as_one():
    verdict, _ = failure("rvm_predict", lambda *inputs: (solution("rvm_predict")(*inputs)[0], -1.0))
    assert verdict.pictures == ()


def test_a_covariance_that_is_indefinite_shows_its_eigenvalues():
    def too_correlated(mu, Sigma, A, Q, C, R):
        mean, cov = solution("kalman_joint")(mu, Sigma, A, Q, C, R)
        return mean, cov + 2 * np.trace(cov) * (1 - np.eye(len(cov)))

    verdict, inputs = failure("kalman_joint", too_correlated)
    lowest = np.linalg.eigvalsh(too_correlated(**inputs)[1])[0]
    assert verdict.pictures[-1].ringed == ((2, pytest.approx(lowest)),)


@pytest.mark.parametrize(
    ("verifier", "ringed"),
    [
        (lambda: expect_psd("K", np.array([[1.0, 2], [2, 1]])), (2, -1)),
        (lambda: expect_rising_bound("L", [-9, -5, -6, -4]), (2, -6)),
        (lambda: expect_rising_bound("L", [-9, -5, -2], log_evidence=-3), (2, -2)),
    ],
)
def test_a_verifier_rings_what_it_objects_to(verifier, ringed):
    with pytest.raises(Mismatch) as caught:
        verifier()
    plot = caught.value.sketches[0]()
    assert plot.ringed == (pytest.approx(ringed),) and images(plot)


def test_a_cost_that_rises_is_traced():
    def overshooting(X, mu0):
        return [(labels, mu + np.ptp(X) + 9) for labels, mu in solution("kmeans_trace")(X, mu0)]

    assert failure("kmeans_trace", overshooting)[0].pictures[0].title == "J rises at step 1"


def test_an_update_that_lowers_the_likelihood_is_shown_to():
    def inflated(X, pi, mu, Sigma):
        *rest, new = solution("tied_em_step")(X, pi, mu, Sigma)
        return *rest, 1e3 * new

    verdict, inputs = failure("tied_em_step", inflated)
    X, pi, mu, Sigma = inputs.values()
    mixed = sum(p * stats.multivariate_normal.pdf(X, m, Sigma) for p, m in zip(pi, mu, strict=True))
    before, after = points(verdict.pictures[0], "your update")[1]
    assert after < before == pytest.approx(np.log(mixed).sum())


def test_draws_are_drawn_as_a_density_against_the_targets():
    draws = np.random.default_rng(0).normal(3, 1, (4000, 1))
    plot = Target(under_gaussian(1.0, 4.0, order=24)).judge(draws, 4000)[0].sketch()
    x, target = points(plot, "target")
    assert target == pytest.approx(stats.norm.pdf(x, 1, 2), abs=0.01)
    x, heights = points(plot, "your draws")
    assert np.trapezoid(heights, x) == pytest.approx(1, abs=0.01)
    assert np.trapezoid(x * heights, x) == pytest.approx(3, abs=0.1)


def test_a_sampler_gets_the_picture_of_the_statistic_that_is_off():
    def in_order(quantile, n, rng):
        return np.sort(quantile(rng.random(n)))

    verdict, _ = failure("sample_by_inverse_cdf", in_order)
    assert [plot.title[:16] for plot in verdict.pictures] == ["Successive draws"]


@pytest.mark.parametrize("seed", range(5))
def test_the_counterexample_to_a_blanket_is_one_by_networkx(seed):
    def neighbours(parents, x):
        return {*parents[x], *(child for child in parents if x in parents[child])}

    verdict, inputs = failure("markov_blanket", neighbours, seed)
    (graph,) = verdict.pictures
    drawn = nx.DiGraph((link.start, link.end) for link in graph.links)
    assert set(drawn.edges) == {(u, v) for v, above in inputs["parents"].items() for u in above}
    observed = {node.name for node in graph.nodes if node.is_observed}
    first, second = ({n.name for n in graph.nodes if n.mark == m} for m in ("first", "second"))
    assert observed == neighbours(**inputs) and first == {inputs["x"]}
    assert second and not nx.is_d_separator(drawn, first, second, observed)


@pytest.mark.parametrize("exercise", [1, 2, 4, 5, 9, 10, 12, 18, 19, 20, 24, 28, 29])
def test_a_slip_on_a_graph_gets_the_graph(exercise):
    names = LIBRARY.exercise(f"prml-8.{exercise}").part_names
    slips = ((name, slip) for name in names for slip in judge(name).part.slips)
    pictures = [p for name, slip in slips for p in failure(name, slip.function)[0].pictures]
    assert any(isinstance(picture, Graph) for picture in pictures) and images(*pictures)


def test_a_students_text_stays_text():
    name = '"><b>&\x00\uffff'
    verdict, _ = failure("factorisation_graph", lambda: {("a", name)})
    (image,) = images(*verdict.pictures)
    assert '"><b>&??' in [tag.text for tag in image["svg"].iter()] and "<b>" in image["alt"]


def test_a_handouts_stored_cases_get_the_same_pictures(monkeypatch):
    whole = judge("kalman_update")
    slip = whole.part.slips[0].function
    pictures = whole.judge_function(slip).pictures
    stored = [(replace(case, context={}), expected) for case, expected in whole.marked]
    monkeypatch.setattr(whole.part, "stored", stored)
    monkeypatch.setattr(whole.part, "solve", None)
    assert (
        pictures and Judge(whole.exercise, whole.part, 1).judge_function(slip).pictures == pictures
    )


@pytest.mark.parametrize(
    ("picture", "error"),
    [
        (lambda answer: 1 / 0, ZeroDivisionError),
        (lambda typo: 0, CourseError),
        (lambda answer: "a figure", CourseError),
    ],
)
def test_a_broken_picture_costs_no_verdict_but_fails_verification(monkeypatch, picture, error):
    check_pictures(judge("rvm_predict"))
    monkeypatch.setattr(judge("rvm_predict").part, "pictures", [picture])
    verdict, _ = failure("rvm_predict", lambda *_: (0.0, 1.0))
    assert verdict.status is Status.WRONG and verdict.pictures == ()
    with pytest.raises(error):
        check_pictures(judge("rvm_predict"))


numbers = st.floats(allow_nan=False)
odd_arrays = arrays(
    float, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4), elements=numbers
)


@settings(max_examples=150)
@given(st.data(), array_shapes(max_dims=4, max_side=5))
def test_any_two_arrays_are_drawn_or_passed_over(data, shape):
    got, expected = (data.draw(arrays(float, shape, elements=numbers)) for _ in range(2))
    with np.errstate(all="ignore"):
        picture = wrong_entries("M", got, expected)
    assert picture is None or images(picture)


@settings(max_examples=60)
@given(st.sampled_from(["kalman_update", "beta_posterior", "update_q_tau"]), st.data())
def test_any_answer_can_be_judged_stored_and_drawn(name, data):
    answer = [data.draw(numbers | odd_arrays) for _ in range(2)]
    verdict, _ = failure(name, lambda *_: answer)
    assert verdict.status is Status.WRONG
    images(*verdict.pictures)


def test_a_huge_array_gets_no_picture():
    assert wrong_entries("M", np.zeros((900, 900)), np.ones((900, 900))) is None
    assert wrong_entries("v", np.zeros(10**5), np.ones(10**5)) is None


@given(st.lists(st.floats(-1e150, 1e150), min_size=1, max_size=4))
def test_an_axis_holds_its_values_and_has_ticks_that_differ(values):
    axis = Axis.around(values, 0, 100)
    assert all(0 <= axis.place(value) <= 100 for value in values)
    ticks = axis.ticks()
    assert 2 <= len({text for _, text in ticks}) == len(ticks) <= 7
    for pixel, text in ticks:
        assert axis.place(float(text.replace("−", "-"))) == pytest.approx(pixel, abs=0.2)


pairs = st.lists(st.tuples(*[st.integers(0, 7)] * 2).filter(lambda p: p[0] != p[1]), min_size=1)


@given(pairs, pairs, st.booleans())
def test_any_graph_is_laid_out_with_its_nodes_apart(links, wrong, is_directed):
    kind = {"arrows" if is_directed else "lines": links[:20]}
    graph = graph_of("G", **kind, marked_arrows={"wrong": ("yours", wrong[:9])})
    view = GraphView(graph)
    centres = [spot.centre for spot in view.spots.values()]
    assert all(15 < at.real < view.width - 15 and 15 < at.imag < view.height for at in centres)
    assert all(abs(a - b) > 36 for n, a in enumerate(centres) for b in centres[:n])
    assert images(graph)
