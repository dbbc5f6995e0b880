"""A hidden CRF that recognises gestures.

A linear-chain hidden conditional random field gives a sequence X one of m classes, y = 0, …,
m − 1. X has shape (T, d): row t is frame t. Each frame has a hidden state s[t] = 0, …, k − 1.
Before frame 0 comes a start state, which has the number k and never occurs again.

The weights are three arrays: Ws of shape (d, k), Wl of shape (k, m) and Wt of shape (k, k + 1, m).
If the class is y, and frame t is in state i after state j, that frame has the score

    X[t] @ Ws[:, i] + Wl[i, y] + Wt[i, j, y].

Note the order in Wt: the new state comes first. The vector w holds all the weights, each array
flattened in numpy's order, with the last index running fastest:

    w = np.concatenate([Ws.ravel(), Wl.ravel(), Wt.ravel()])

score(y, s, X) is the total over all frames for a path s. Then

    Z(y, X) = ∑ exp(score(y, s, X)), over all k^T paths s,
    P(s | y, X) = exp(score(y, s, X)) / Z(y, X),
    P(y | X) = Z(y, X) / (Z(0, X) + … + Z(m − 1, X)).

On n sequences with their labels, training minimises

    L(w) = (lam / 2) ‖w‖² − (1/n) ∑ᵢ ln P(labels[i] | sequences[i]).

Logarithms are natural. Wherever w is given, a sequence may have hundreds of frames, and Z may then
be too large for a float.

Erratum: The homework sheet that this exercise follows has a misprint in its eq. 17, the recursion
for β. It also counts from 1 and flattens by columns, unlike this statement.
"""

from typing import Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Vector, part
from checker.numeric import Mismatch, expect, expect_at_least, gradient
from exercises.hw import crf_inputs as drawn
from exercises.hw.crf_definitions import (
    MAX_ENUMERATED_FRAMES,
    frame_scores,
    likeliest_classes,
    log_partitions,
    objective,
    path_scores,
)
from exercises.hw.paths import all_paths

# Good minima have L near 0.02. A model that is blind to order gets two gestures in three.
HIGHEST_OBJECTIVE, LOWEST_ACCURACY = 0.05, 0.75

_LONG = "a long sequence, whose Z overflows"
# Every frame adds more than 3 to ln Z, whatever its state.
_LARGE_WEIGHTS = {"w": 1.5 + np.sin(np.arange(18.0) ** 2).round(2) / 20, "d": 1, "k": 2, "m": 2}
_LONG_CASE = _LARGE_WEIGHTS | {"T": 300}
_STEP = 2e-3


def _is_short(X: Array) -> bool:
    return len(X) <= MAX_ENUMERATED_FRAMES


@part
def hcrf_features(
    y: drawn.Label, s: drawn.Path, X: drawn.Frames, k: drawn.States, m: drawn.Classes
) -> Array:
    """Return the vector φ, as long as w, for which score(y, s, X) = w @ φ whatever w is."""


hcrf_features.case("a path that repeats a move", s=np.array([1, 0, 1, 0, 0, 0]), T=6, k=2)


@hcrf_features.verifier
def one_weight_at_a_time(y: int, s: Array, X: Array, k: int, m: int) -> Array:
    units = np.eye(k * (X.shape[1] + m + (k + 1) * m))
    return np.array([path_scores(frame_scores(w, X, k, m), s[None], k)[y, 0] for w in units])


class Messages(NamedTuple):
    log_alpha: Array
    log_beta: Array


@part
def hcrf_forward_backward(
    w: drawn.W, X: drawn.Frames, k: drawn.States, m: drawn.Classes
) -> Messages:
    """Return (log_alpha, log_beta), the logarithms of α and β, each of shape (m, T, k).

    α[y, t, i] is the sum of exp(total score of frames 0, …, t) in class y, over all states of the
    frames before t, with s[t] = i. β[y, t, i] is the sum of exp(total score of frames t + 1, …,
    T − 1), over all their states, with s[t] = i. At the last frame, β is 1.
    """


hcrf_forward_backward.case(_LONG, **_LONG_CASE)


@hcrf_forward_backward.verifier(when=_is_short)
def over_all_partial_paths(w: Array, X: Array, k: int, m: int) -> Messages:
    scores, (log_alpha, log_beta) = frame_scores(w, X, k, m), np.zeros((2, m, len(X), k))
    for t, i in np.ndindex(len(X), k):
        pasts = all_paths(k, t + 1)
        past_scores = path_scores(scores, pasts[pasts[:, t] == i], k)
        log_alpha[:, t, i] = np.logaddexp.reduce(past_scores, axis=1)
        if later := len(X) - t - 1:
            future_scores = path_scores(scores[:, t + 1 :], all_paths(k, later), i)
            log_beta[:, t, i] = np.logaddexp.reduce(future_scores, axis=1)
    return Messages(log_alpha, log_beta)


class Marginals(NamedTuple):
    classes: Array
    pairs: Array


@part
def hcrf_marginals(
    w: drawn.W, X: drawn.SeveralFrames, k: drawn.States, m: drawn.Classes
) -> Marginals:
    """Return (classes, pairs), of shapes (m,) and (m, T − 1, k, k). T is at least 2.

    classes[y] = P(y | X), and pairs[y, t, a, b] = P(s[t] = a and s[t + 1] = b | y, X).
    """


hcrf_marginals.case(_LONG, **_LONG_CASE)


@hcrf_marginals.verifier(when=_is_short)
def over_all_whole_paths(w: Array, X: Array, k: int, m: int) -> Marginals:
    paths = all_paths(k, len(X))
    scores, visits = path_scores(frame_scores(w, X, k, m), paths, k), np.eye(k)[paths]
    given_class = scipy.special.softmax(scores, axis=1)
    pairs = np.einsum("yp,pta,ptb->ytab", given_class, visits[:, :-1], visits[:, 1:])
    return Marginals(scipy.special.softmax(scores).sum(axis=1), pairs)


class LogPartition(NamedTuple):
    log_Z: float
    grad: Array


@part
def hcrf_log_partition(
    w: drawn.W, y: drawn.Label, X: drawn.Frames, k: drawn.States, m: drawn.Classes
) -> LogPartition:
    """Return (log_Z, grad): ln Z(y, X), and its gradient in w, which has the shape of w."""


hcrf_log_partition.case(_LONG, **_LONG_CASE)


@hcrf_log_partition.verifier
def by_differences(w: Array, y: int, X: Array, k: int, m: int) -> LogPartition:
    def log_Z(weights: Array) -> Any:
        return log_partitions(weights, X, k, m)[y]

    return LogPartition(log_Z(w), gradient(log_Z, w, _STEP))


class Objective(NamedTuple):
    L: float
    grad: Array


@part
def hcrf_objective(
    w: drawn.W,
    sequences: drawn.Sequences,
    labels: drawn.Labels,
    k: drawn.States,
    m: drawn.Classes,
    lam: drawn.Penalty,
) -> Objective:
    """Return (L, grad): the objective L(w), and its gradient, which has the shape of w.

    Some classes may have no sequence.
    """


hcrf_objective.case(_LONG, n=2, labels=np.array([1, 0]), **_LONG_CASE)


@hcrf_objective.verifier
def by_differences_of_the_objective(
    w: Array, sequences: list[Array], labels: Array, k: int, m: int, lam: float
) -> Objective:
    def L(weights: Array) -> float:
        return objective(weights, sequences, labels, k, m, lam)

    return Objective(L(w), gradient(L, w, _STEP))


@part
def hcrf_predict(
    w: drawn.W, sequences: drawn.LongerSequences, k: drawn.SeveralStates, m: drawn.Classes
) -> Array:
    """Return the most probable class of each of the n sequences, in shape (n,). None are tied."""


hcrf_predict.case(
    "a pair of long sequences, whose Z overflows",
    w=[1, -1, 3, 2, 2, 3, *[0] * 12],
    sequences=[np.ones((300, 1)), -np.ones((400, 1))],
    k=2,
    m=2,
)
hcrf_predict.case(
    "one in which a class has many fairly good paths",
    w=[0, 0, 1, 0.8, -1, 0.8, *[0] * 12],
    sequences=[np.ones((2, 1))],
    k=2,
    m=2,
)
hcrf_predict.verifier(likeliest_classes)


@part(seconds=120, cases=2)
def hcrf_train(
    sequences: drawn.GestureSequences,
    labels: drawn.GestureLabels,
    k: drawn.GestureStates,
    m: drawn.GestureClasses,
    lam: drawn.GesturePenalty,
) -> Vector:
    """Return weights w that recognise gestures, found by minimising L.

    There are n = 30 sequences of 12 to 20 frames, from simulated skeletons that make m = 3
    gestures. A frame has d = 5 numbers: four that describe the pose, and a constant 1. k is 6
    and lam is 0.001. Any w passes that has L(w) ≤ 0.05 and predicts the class of at least 75% of
    90 further sequences, which you are not given.

    Use any optimiser, such as scipy.optimize.minimize with L-BFGS-B: 50 iterations from a good
    start are enough. L is not convex. The function is called on two such tasks, and has 120 seconds
    of CPU time for both together.
    """


@hcrf_train.verifier
def by_what_it_reaches(
    answer: Array,
    sequences: list[Array],
    labels: Array,
    k: int,
    m: int,
    lam: float,
    held_out: list[Array],
    held_out_labels: Array,
) -> None:
    length = k * (sequences[0].shape[1] + m + (k + 1) * m)
    expect(len(answer) == length, f"w should have {length} entries, but has {len(answer)}")
    expect(np.isfinite(answer).all(), "w should be finite")
    if not (reached := objective(answer, sequences, labels, k, m, lam)) <= HIGHEST_OBJECTIVE:
        raise Mismatch(f"the objective L(w) is above {HIGHEST_OBJECTIVE}", reached)
    accuracy = np.mean(likeliest_classes(answer, held_out, k, m) == held_out_labels)
    expect_at_least("the accuracy on further sequences", accuracy, LOWEST_ACCURACY)


class Evaluation(NamedTuple):
    accuracy: float
    confusion: Array


@part
def hcrf_evaluate(
    labels: drawn.ManyLabels, predicted: drawn.ManyLabels, m: drawn.Classes
) -> Evaluation:
    """Return (accuracy, confusion) for n sequences with those true labels and predicted classes.

    accuracy is the share that are predicted rightly, from 0 to 1. confusion has shape (m, m), and
    confusion[a, b] counts the sequences of class a that are predicted as class b. Some classes
    may not occur.
    """


hcrf_evaluate.case(
    "one with classes of unequal size, and one that never occurs",
    labels=np.array([0, 0, 0, 0, 2]),
    predicted=np.array([0, 2, 2, 0, 2]),
    m=4,
)


@hcrf_evaluate.verifier
def by_counting(labels: Array, predicted: Array, m: int) -> Evaluation:
    outcomes = [*zip(labels, predicted, strict=True)]
    confusion = np.array([[outcomes.count((a, b)) for b in range(m)] for a in range(m)])
    return Evaluation(confusion.trace() / confusion.sum(), confusion.astype(float))
