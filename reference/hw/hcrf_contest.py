import numpy as np

from checker.model import Array
from exercises.hw.hcrf_contest import gestures_3, gestures_20
from exercises.hw.pose_features import PoseFeatures
from reference.hw.crf_batch import Batch, Sweep, descend, weight_count

_PENALTY, _ITERATIONS = 0.001, 50


def _classify(X: list[Array], labels: Array, test_X: list[Array], components: int, k: int) -> Array:
    features, m = PoseFeatures(X, components), int(labels.max())
    start = np.random.default_rng(0).normal(0, 0.1, weight_count(components + 1, k, m))
    w = descend(start, Batch(features(X)), labels - 1, k, m, _PENALTY, _ITERATIONS)
    return np.asarray(Sweep(w, Batch(features(test_X)), k, m).log_Z.argmax(axis=0) + 1)


@gestures_3.solution
def three_gestures(X: list[Array], labels: Array, test_X: list[Array]) -> Array:
    return _classify(X, labels, test_X, components=10, k=6)


@gestures_20.solution
def twenty_gestures(X: list[Array], labels: Array, test_X: list[Array]) -> Array:
    return _classify(X, labels, test_X, components=14, k=10)
