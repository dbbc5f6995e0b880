"""The hidden CRF: its batched solution, the judging of training, and the simulator."""

import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from checker.judging.judge import Judge
from checker.model.course import Library
from checker.model.mounting import import_from_course

EXERCISE = Library().exercise("hw-hcrf")
PARTS = {part.name: part for part in EXERCISE.solved_parts()}
crf, batches, definitions, skeletons, poses, viewer = (
    import_from_course(EXERCISE.root, EXERCISE.root / path)
    for path in (
        "reference/hw/hcrf.py",
        "reference/hw/crf_batch.py",
        "exercises/hw/crf_definitions.py",
        "exercises/hw/skeletons.py",
        "exercises/hw/pose_features.py",
        "assignments/hcrf/skeleton_viewer.py",
    )
)


@settings(max_examples=40)
@given(
    lengths=st.lists(st.integers(1, 40), min_size=1, max_size=5),
    k=st.integers(1, 4),
    m=st.integers(1, 4),
    frame_size=st.sampled_from([1, 1000]),
    seed=st.integers(0, 2**32),
)
def test_a_batch_agrees_with_each_sequence_alone(lengths, k, m, frame_size, seed):
    rng = np.random.default_rng(seed)
    w = 3 * rng.normal(size=batches.weight_count(2, k, m))
    sequences = [frame_size * rng.normal(size=(length, 2)) for length in lengths]
    sweep = batches.Sweep(w, batches.Batch(sequences), k, m)
    shares, counts = rng.normal(size=(m, len(lengths))), np.zeros((k, k, m))
    for X, log_Z, share in zip(sequences, sweep.log_Z.T, shares.T, strict=True):
        assert_allclose(log_Z, definitions.log_partitions(w, X, k, m), atol=1e-8)
        at_each_frame = np.logaddexp.reduce(sum(crf.forward_backward(w, X, k, m)), axis=2)
        assert_allclose(at_each_frame - log_Z[:, None], 0, atol=1e-8)
        counts += share * crf.marginals(w, X, k, m).pairs.sum(axis=1).T
    assert_allclose(batches.blocks_of(sweep.gradient(shares), k, m).Wt[:, :k], counts, atol=1e-8)


def test_the_misprint_is_warned_of_and_recognised():
    part = PARTS["hcrf_forward_backward"]
    verdict = Judge(EXERCISE, part, seed=0).judge_function(crf.printed_beta_without_class)
    assert "eq. 17" in EXERCISE.statement
    assert not verdict.passed
    assert "eq. 17" in verdict.hint


@pytest.fixture(scope="module")
def training():
    return Judge(EXERCISE, PARTS["hcrf_train"], seed=0)


def test_the_reference_trains_in_under_five_seconds(training):
    started = time.process_time()
    assert training.judge_function(crf.train).passed
    assert time.process_time() - started < 5


@pytest.mark.parametrize(("method", "spread"), [("BFGS", 0.01), ("L-BFGS-B", 1), ("CG", 0.1)])
def test_other_optimisers_and_starts_pass(training, method, spread):
    def train(sequences, labels, k, m, lam):
        start = np.random.default_rng(1).normal(0, spread, batches.weight_count(5, k, m))
        arguments, options = (sequences, labels, k, m, lam), {"maxiter": 50}
        return minimize(crf.objective, start, arguments, method, jac=True, options=options).x

    assert training.judge_function(train).passed


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda w: w[:-1], "should have 174 entries"),
        (lambda w: np.append(w, 0), "should have 174 entries"),
        (lambda w: w + np.inf, "finite"),
        (lambda w: w * 1e300, "objective"),
        # These predict as well as before, but pay too large a penalty.
        (lambda w: w * 3, "objective"),
    ],
)
def test_spoilt_weights_fail(training, spoil, complaint):
    verdict = training.judge_function(lambda *task: spoil(crf.train(*task)))
    assert not verdict.passed
    assert complaint in verdict.message


def test_weights_stored_from_another_task_fail(training):
    stored = crf.train(**training.cases[0].inputs)
    assert "Fails on 1 of 2" in training.judge_function(lambda *_: stored).message


def test_a_low_objective_does_not_make_up_for_poor_predictions():
    judge = Judge(EXERCISE, PARTS["hcrf_train"], seed=0)
    for case in judge.cases:
        case.context["held_out"] = [X[::-1] for X in case.context["held_out"]]
    assert "accuracy on further sequences is below" in judge.judge_function(crf.train).message


def test_training_has_a_time_limit(training, monkeypatch):
    monkeypatch.setattr(training.part, "seconds", 0.001)
    assert "CPU time" in training.judge_function(crf.train).message


def test_the_simulator_repeats_itself_on_one_seed_only():
    def frames(seed):
        rng = np.random.default_rng(seed)
        return np.vstack(skeletons.simulate(skeletons.THREE_GESTURES, 2, rng)[0])

    assert np.array_equal(frames(0), frames(0))
    assert not np.array_equal(frames(0), frames(1))


@pytest.mark.parametrize("gesture", skeletons.TWENTY_GESTURES)
def test_bones_keep_their_length(gesture):
    recording = skeletons.perform(gesture, np.random.default_rng(0))
    ends = recording[:, np.array(viewer.BONES)]
    lengths = np.linalg.norm(ends[:, :, 0] - ends[:, :, 1], axis=2)
    assert lengths.std(axis=0).max() < 0.04


def test_twenty_gestures_can_be_learnt():
    rng, m = np.random.default_rng(1), len(skeletons.TWENTY_GESTURES)
    recordings, labels = skeletons.simulate(skeletons.TWENTY_GESTURES, 10, rng)
    held_out, truth = skeletons.simulate(skeletons.TWENTY_GESTURES, 10, rng)
    features = poses.PoseFeatures(recordings, components=12)
    w = crf.train(features(recordings), labels, 14, m, 0.001)
    assert m == 20
    assert np.mean(crf.predict(w, features(held_out), 14, m) == truth) > 0.85
