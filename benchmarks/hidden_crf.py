"""Trains the reference hidden CRF on real skeletons, beside a Gaussian HMM for each class.

The data is MSR Action3D (Li, Zhang and Liu, 2010), as an .npz file with `frames` (all frames ×
20 joints × 3, relative to the hip), and for each sequence its `lengths`, `action` and `subject`.
Odd subjects are for training, and even ones for testing.
"""

import argparse
import logging
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.hidden_crf_data import Actions, load
from benchmarks.hidden_crf_models import crf_from_noise, crf_from_stages, hmm_for_each_class
from checker.model import Array
from reference.hw.hcrf import evaluate

Classifier = Callable[[Actions, Array], Array]
Split = tuple[Actions, Actions]

CLASSIFIERS: dict[str, Classifier] = {
    "Hidden CRF, started from each action's stages": crf_from_stages,
    "Hidden CRF, started at random": crf_from_noise,
    "Gaussian HMM for each class (hmmlearn)": hmm_for_each_class,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="msr_action3d.npz")
    parser.add_argument(
        "--cross-validate",
        action="store_true",
        help="test on each odd subject in turn and on no even one, for choosing settings",
    )
    arguments = parser.parse_args()
    # With a prior the likelihood alone may fall, and hmmlearn warns each time that it does.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    splits = splits_of(load(arguments.data), arguments.cross_validate)
    print("MSR Action3D (Li, Zhang and Liu, 2010). Times cover projection, training and testing.")
    for training, testing in splits:
        print(f"Trains on {_described(training)}; tests on {_described(testing)}.")
    for name, classifier in CLASSIFIERS.items():
        report(name, classifier, splits)


def splits_of(actions: Actions, cross_validate: bool) -> list[Split]:
    odd, even = (actions.where(actions.subjects % 2 == parity) for parity in (1, 0))
    if not cross_validate:
        return [(odd, even)]
    folds = (odd.subjects == subject for subject in np.unique(odd.subjects))
    return [(odd.where(~left_out), odd.where(left_out)) for left_out in folds]


def report(name: str, classifier: Classifier, splits: list[Split]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    predicted = np.hstack([classifier(training, testing.motions) for training, testing in splits])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    labels = np.hstack([testing.labels for _, testing in splits])
    numbers = splits[0][0].action_numbers
    accuracy, confusion = evaluate(labels, predicted, len(numbers))
    print(f"\n{name}: {accuracy:.1%} ({confusion.trace()} of {len(labels)})")
    print(f"{wall:.1f} s wall, {cpu:.1f} s CPU. Rows are true actions, columns predictions.")
    print("    " + "".join(f"{number:4}" for number in numbers))
    for number, row in zip(numbers, confusion, strict=True):
        print(f"{number:4}" + "".join(f"{count or '·':>4}" for count in row))


def _described(actions: Actions) -> str:
    subjects = ", ".join(map(str, np.unique(actions.subjects)))
    return f"{len(actions.labels)} sequences (subjects {subjects})"


if __name__ == "__main__":
    main()
