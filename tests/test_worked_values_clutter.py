"""The clutter problem's solutions, against values that were found on a plain grid."""

import numpy as np
import pytest
from bundled import solve_on_arrays

ROWS = np.array([[2, -1], [1.5, 0], [-4, 3], [2.5, -0.5]])


@pytest.mark.parametrize(
    ("rows", "w", "expected"),
    [
        (ROWS, 0.3, -21.5419378749),
        (ROWS[::-1], 0.3, -21.4457056197),
        (ROWS[:1], 0.3, -5.3402679741),
        (ROWS, 0, -31.9411679473),
        (ROWS, 1, -18.4993486376),
    ],
)
def test_adf(rows, w, expected):
    assert solve_on_arrays("adf_log_evidence", rows, w, 10, 100) == pytest.approx(
        expected, abs=1e-9
    )


def test_cavity_and_normaliser():
    assert np.hstack(solve_on_arrays("cavity", [1, -1], 0.5, [2, 0], 2)) == pytest.approx(
        [2 / 3, -4 / 3, 2 / 3]
    )
    assert np.hstack(solve_on_arrays("cavity", [1, -1], 0.5, [2, 0], -2)) == pytest.approx(
        [1.2, -0.8, 0.4]
    )
    assert solve_on_arrays("clutter_normalizer", [2, -1], [0.5, 0.5], 2, 0.3, 10) == pytest.approx(
        0.0212603765873
    )


@pytest.mark.parametrize(
    ("x", "m_cav", "moments", "site"),
    [
        (
            [2, -1],
            [0.5, 0.5],
            [1.3250971795, -0.3250971795, 1.0441822511],
            [2.2264738608, -1.2264738608, 2.1848982244, -2.4887427000],
        ),
        ([5], [1], [2.3550764696, 3.0997667790], [-1.4642978774, -5.6371347783, -4.8685327876]),
    ],
)
def test_moments_and_site(x, m_cav, moments, site):
    m, v = solve_on_arrays("clutter_moments", x, m_cav, 2, 0.3, 10)
    Z = solve_on_arrays("clutter_normalizer", x, m_cav, 2, 0.3, 10)
    assert np.hstack([m, v]) == pytest.approx(moments, abs=1e-9)
    assert np.hstack(solve_on_arrays("clutter_site", m, v, m_cav, 2, Z)) == pytest.approx(
        site, abs=1e-9
    )


def test_one_pass_of_ep_gives_the_evidence_of_adf():
    mean, variance, sites = np.zeros(2), 100.0, []
    for x in ROWS:
        Z = solve_on_arrays("clutter_normalizer", x, mean, variance, 0.3, 10)
        m, v = solve_on_arrays("clutter_moments", x, mean, variance, 0.3, 10)
        sites.append(solve_on_arrays("clutter_site", m, v, mean, variance, Z))
        mean, variance = m, v
    evidence = solve_on_arrays("ep_log_evidence", *map(np.array, zip(*sites, strict=True)), 100)
    assert evidence == pytest.approx(-21.5419378749, abs=1e-9)
