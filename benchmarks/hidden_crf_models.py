"""The classifiers that are compared. Each learns from `training`, and labels `motions`.

Every setting here and in the features was chosen by leaving out one odd subject at a time.
"""

import numpy as np
from hmmlearn.hmm import GaussianHMM

from benchmarks.hidden_crf_data import Actions
from checker.model import Array
from exercises.hw.pose_features import PoseFeatures
from reference.hw.crf_batch import Batch, blocks_of, descend, weight_count
from reference.hw.hcrf import predict, train

_CRF_COMPONENTS, _CRF_STATES_A_CLASS, _CRF_PENALTY, _CRF_ITERATIONS = 50, 2, 0.003, 100
_HMM_COMPONENTS, _HMM_STATES, _HMM_ADDED_SCATTER = 15, 8, 2.7


def crf_from_stages(training: Actions, motions: Array) -> Array:
    """Each state starts as a broad Gaussian round one stage of one action."""
    sequences, unseen = _projected(training, motions, _CRF_COMPONENTS)
    m = len(training.action_numbers)
    k = m * _CRF_STATES_A_CLASS
    poses = np.array(sequences)[..., :-1]
    stages = [_stage_means(poses[training.labels == y], _CRF_STATES_A_CLASS) for y in range(m)]
    centres, variance = np.vstack(stages), poses.var(axis=(0, 1)).sum()

    start = np.random.default_rng(0).normal(0, 0.01, weight_count(sequences[0].shape[1], k, m))
    Ws, Wl, _ = blocks_of(start, k, m)
    Ws[:] = np.vstack([centres.T, -np.sum(centres**2, axis=1) / 2]) / variance
    Wl[np.arange(k), np.arange(k) // _CRF_STATES_A_CLASS] = 1
    w = descend(start, Batch(sequences), training.labels, k, m, _CRF_PENALTY, _CRF_ITERATIONS)
    return predict(w, unseen, k, m)


def crf_from_noise(training: Actions, motions: Array) -> Array:
    """The same model, trained by the solution of `hcrf_train` as it stands."""
    sequences, unseen = _projected(training, motions, _CRF_COMPONENTS)
    m = len(training.action_numbers)
    k = m * _CRF_STATES_A_CLASS
    return predict(train(sequences, training.labels, k, m, _CRF_PENALTY), unseen, k, m)


def hmm_for_each_class(training: Actions, motions: Array) -> Array:
    poses, unseen = (np.array(x)[..., :-1] for x in _projected(training, motions, _HMM_COMPONENTS))
    classes = range(len(training.action_numbers))
    models = [_left_to_right_hmm(poses[training.labels == y]) for y in classes]
    return np.array([np.argmax([model.score(X) for model in models]) for X in unseen])


def _left_to_right_hmm(poses: Array) -> GaussianHMM:
    count, length, width = poses.shape
    model = GaussianHMM(
        _HMM_STATES,
        "tied",
        covars_prior=_HMM_ADDED_SCATTER * np.eye(width),
        transmat_prior=1.1,
        init_params="c",
        params="tmc",
    )
    moves = np.eye(_HMM_STATES) + np.eye(_HMM_STATES, k=1)
    model.startprob_, model.transmat_ = np.eye(_HMM_STATES)[0], moves / moves.sum(axis=1)[:, None]
    model.means_ = _stage_means(poses, _HMM_STATES)
    return model.fit(np.vstack([*poses]), [length] * count)


def _projected(training: Actions, motions: Array, count: int) -> tuple[list[Array], list[Array]]:
    features = PoseFeatures([*training.motions], count)
    return features([*training.motions]), features([*motions])


def _stage_means(poses: Array, stages: int) -> Array:
    return np.array([stage.mean(axis=(0, 1)) for stage in np.array_split(poses, stages, axis=1)])
