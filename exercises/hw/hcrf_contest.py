"""Recognise gestures whose labels are hidden.

Train the hidden CRF of hw-hcrf on recordings of moving skeletons, and predict the gesture in each
test recording. You may choose the features, the number of states and the optimiser, and train on
the validation recordings too. The model must be a hidden CRF.

A recording has shape (T, 13, 3), with T from 12 to 20: in each frame, the place of 13 joints in
metres from the pelvis, along the viewer's right, up, and towards the viewer. The joints are the
pelvis, neck, head, right and left shoulder, right elbow and hand, left elbow and hand, right knee
and foot, and left knee and foot. The performers are sloppier than those of hw-hcrf, and have ways
of their own.

Here the classes count from 1. The functions of hw-hcrf count them from 0, so subtract 1 before
training, and add it to the predictions.
"""

from collections.abc import Sequence

import numpy as np

from checker.model import Examples, Split, contest
from exercises.hw.skeletons import THREE_GESTURES, TWENTY_GESTURES, Conditions, key_postures, record

# Hard enough that good models differ. In a studio most would be perfect, and all would tie.
_SLOPPY = Conditions(posture_noise=0.5, sensor_noise=0.05)
_DIALECT = 0.2


def _gesture_split(
    gestures: Sequence[str], train: int, validation: int, test: int, rng: np.random.Generator
) -> Split:
    """So many recordings of each gesture.

    The seed numbers the gestures and bends their postures, so the public simulator makes neither
    these labels nor more of this data.
    """
    dialects = [
        [keys + rng.normal(0, _DIALECT, keys.shape) for keys in key_postures(gesture)]
        for gesture in rng.permutation(gestures)
    ]

    def examples(repeats: int) -> Examples:
        labels = np.repeat(np.arange(len(gestures)), repeats)
        recordings = (record(dialects[label], _SLOPPY, rng) for label in labels)
        # Whole centimetres are finer than the camera, and halve the size of the files.
        return Examples([each.round(2).astype(np.float32) for each in recordings], labels + 1)

    return Split(train=examples(train), validation=examples(validation), test=examples(test))


@contest(file="predTestLabels_3classes.csv", pass_accuracy=0.45, requires="hcrf_objective")
def gestures_3(rng: np.random.Generator) -> Split:
    """Three gestures: 90 recordings for training, 60 for validation and 600 to predict."""
    return _gesture_split(THREE_GESTURES, 30, 20, 200, rng)


@contest(file="predTestLabels_20classes.csv", pass_accuracy=0.1, requires="hcrf_objective")
def gestures_20(rng: np.random.Generator) -> Split:
    """Twenty gestures: 300 recordings for training, 100 for validation and 1,000 to predict."""
    return _gesture_split(TWENTY_GESTURES, 15, 5, 50, rng)
