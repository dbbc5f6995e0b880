import numpy as np
import scipy

from checker.model import Array
from exercises.hw.hcrf import (
    Evaluation,
    LogPartition,
    Marginals,
    Messages,
    Objective,
    hcrf_evaluate,
    hcrf_features,
    hcrf_forward_backward,
    hcrf_log_partition,
    hcrf_marginals,
    hcrf_objective,
    hcrf_predict,
    hcrf_train,
)
from reference.hw import crf_chain_derivations as on_a_chain
from reference.hw import crf_learning_derivations as on_data
from reference.hw.chains import log_messages, pair_marginals
from reference.hw.crf_batch import (
    Batch,
    Sweep,
    blocks_of,
    class_log_posteriors,
    descend,
    loss_and_gradient,
    weight_count,
)
from reference.hw.crf_sequence import frame_features, log_potentials

hcrf_features.derivation(on_a_chain.derive_features)
hcrf_forward_backward.derivation(**on_a_chain.SIZES)(on_a_chain.derive_messages)
hcrf_marginals.derivation(**on_a_chain.SIZES)(on_a_chain.derive_marginals)
hcrf_log_partition.derivation(**on_a_chain.SIZES)(on_a_chain.derive_log_partition)
hcrf_objective.derivation(**on_data.SIZES)(on_data.derive_objective)
hcrf_predict.derivation(**on_data.SIZES)(on_data.derive_prediction)
hcrf_train.derivation(m=3)(on_data.derive_descent)
hcrf_evaluate.derivation(on_data.derive_evaluation)

_ITERATIONS = 100


def _summed_features(y: int, s: Array, start: int, X: Array, k: int, m: int) -> Array:
    moves = zip(s, (start, *s), X, strict=False)
    return np.asarray(np.sum([frame_features(y, *move, k, m) for move in moves], axis=0))


@hcrf_features.solution
def features(y: int, s: Array, X: Array, k: int, m: int) -> Array:
    return _summed_features(y, s, k, X, k, m)


def _by_columns(vector: Array, k: int, m: int) -> Array:
    return np.concatenate([block.ravel(order="F") for block in blocks_of(vector, k, m)])


@hcrf_features.slip
def flattened_by_columns(y: int, s: Array, X: Array, k: int, m: int) -> Array:
    """You flatten as Matlab does. Here the last index runs fastest."""
    return _by_columns(features(y, s, X, k, m), k, m)


@hcrf_features.slip
def starts_from_state_zero(y: int, s: Array, X: Array, k: int, m: int) -> Array:
    """You put state 0 before the first frame. The start state has a number of its own."""
    return _summed_features(y, s, 0, X, k, m)


@hcrf_features.slip
def starts_from_the_last_state(y: int, s: Array, X: Array, k: int, m: int) -> Array:
    """At t = 0, s[t − 1] wraps round to the last frame. The start state comes before frame 0."""
    return _summed_features(y, s, s[-1], X, k, m)


def _class_first(log_alpha: Array, log_beta: Array) -> Messages:
    return Messages(log_alpha.swapaxes(0, 1), log_beta.swapaxes(0, 1))


@hcrf_forward_backward.solution
def forward_backward(w: Array, X: Array, k: int, m: int) -> Messages:
    return _class_first(*log_messages(*log_potentials(w, X, k, m)))


@hcrf_forward_backward.slip
def printed_beta_without_class(w: Array, X: Array, k: int, m: int) -> Messages:
    """You follow eq. 17 as printed, and the sheet is wrong there: its β on the right has lost an
    argument, so you pool the classes. A sequence keeps its class from start to end."""
    first, steps = log_potentials(w, X, k, m)
    log_beta = [np.zeros((m, k))]
    for step in steps[::-1]:
        log_beta.insert(0, np.logaddexp.reduce(step + np.logaddexp.reduce(log_beta[0]), axis=-1))
    return _class_first(log_messages(first, steps)[0], np.array(log_beta))


@hcrf_forward_backward.slip
def beta_with_its_own_frame(w: Array, X: Array, k: int, m: int) -> Messages:
    """In your β at time t, the step to t + 1 reads frame t. Which frame goes with the new state?"""
    delayed = forward_backward(w, np.roll(X, 1, axis=0), k, m)
    return forward_backward(w, X, k, m)._replace(log_beta=delayed.log_beta)


@hcrf_forward_backward.slip
def transitions_reversed(w: Array, X: Array, k: int, m: int) -> Messages:
    """You read Wt[i, j] as a move from i to j. The new state comes first."""
    moves = blocks_of(w, k, m).Wt[:, :k]
    moves[:] = moves.swapaxes(0, 1).copy()
    return forward_backward(w, X, k, m)


@hcrf_forward_backward.slip
def messages_overflow(w: Array, X: Array, k: int, m: int) -> Messages:
    """On a long sequence α and β overflow. Keep their logarithms throughout."""
    return Messages(*np.log(np.exp(forward_backward(w, X, k, m))))


@hcrf_marginals.solution
def marginals(w: Array, X: Array, k: int, m: int) -> Marginals:
    first, steps = log_potentials(w, X, k, m)
    log_alpha, log_beta = log_messages(first, steps)
    classes = scipy.special.softmax(np.logaddexp.reduce(log_alpha[-1], axis=1))
    return Marginals(classes, pair_marginals(log_alpha, steps, log_beta).swapaxes(0, 1))


@hcrf_marginals.slip
def pairs_joint_with_the_class(w: Array, X: Array, k: int, m: int) -> Marginals:
    """You normalise pairs over all classes together. They are probabilities given y."""
    classes, pairs = marginals(w, X, k, m)
    return Marginals(classes, classes[:, None, None, None] * pairs)


@hcrf_marginals.slip
def pairs_transposed(w: Array, X: Array, k: int, m: int) -> Marginals:
    """Your pairs has the later state first, as Wt does. Here the earlier one comes first."""
    classes, pairs = marginals(w, X, k, m)
    return Marginals(classes, pairs.swapaxes(2, 3))


@hcrf_marginals.slip
def pairs_as_independent(w: Array, X: Array, k: int, m: int) -> Marginals:
    """You multiply the two states' own probabilities, but neighbouring states are dependent."""
    classes, pairs = marginals(w, X, k, m)
    return Marginals(classes, pairs.sum(axis=3, keepdims=True) * pairs.sum(axis=2, keepdims=True))


@hcrf_log_partition.solution
def log_partition(w: Array, y: int, X: Array, k: int, m: int) -> LogPartition:
    sweep = Sweep(w, Batch([X]), k, m)
    return LogPartition(sweep.log_Z[y, 0], sweep.gradient(np.eye(m)[:, [y]]))


@hcrf_log_partition.slip
def gradient_of_z(w: Array, y: int, X: Array, k: int, m: int) -> LogPartition:
    """Your grad is that of Z, not of its logarithm: the paths' weights are not normalised."""
    log_Z, grad = log_partition(w, y, X, k, m)
    return LogPartition(log_Z, np.exp(log_Z) * grad)


@hcrf_log_partition.slip
def start_weights_left_out(w: Array, y: int, X: Array, k: int, m: int) -> LogPartition:
    """Your grad is 0 for the moves out of the start state. Every path makes one."""
    right = log_partition(w, y, X, k, m)
    blocks_of(right.grad, k, m).Wt[:, k] = 0
    return right


@hcrf_log_partition.slip
def gradient_by_columns(w: Array, y: int, X: Array, k: int, m: int) -> LogPartition:
    """Your grad has the right entries, but is flattened by columns, unlike w."""
    log_Z, grad = log_partition(w, y, X, k, m)
    return LogPartition(log_Z, _by_columns(grad, k, m))


@hcrf_objective.solution
def objective(
    w: Array, sequences: list[Array], labels: Array, k: int, m: int, lam: float
) -> Objective:
    return Objective(*loss_and_gradient(w, Batch(sequences), labels, k, m, lam))


@hcrf_objective.slip
def true_class_only(
    w: Array, sequences: list[Array], labels: Array, k: int, m: int, lam: float
) -> Objective:
    """Your grad uses the gradient of ln Z for the true class only. The denominator of P(y | X)
    depends on w through every class."""
    sweep, truth = Sweep(w, Batch(sequences), k, m), np.eye(m)[labels].T
    shares = truth * (np.exp(class_log_posteriors(sweep)) - 1) / len(labels)
    right = objective(w, sequences, labels, k, m, lam)
    return right._replace(grad=lam * w + sweep.gradient(shares))


@hcrf_objective.slip
def summed_over_sequences(
    w: Array, sequences: list[Array], labels: Array, k: int, m: int, lam: float
) -> Objective:
    """You add up the sequences' terms. L takes their mean."""
    L, grad = objective(w, sequences, labels, k, m, lam / len(labels))
    return Objective(len(labels) * L, len(labels) * grad)


@hcrf_objective.slip
def penalty_not_differentiated(
    w: Array, sequences: list[Array], labels: Array, k: int, m: int, lam: float
) -> Objective:
    """Your grad leaves out the penalty on w."""
    L, grad = objective(w, sequences, labels, k, m, lam)
    return Objective(L, grad - lam * w)


@hcrf_predict.solution
def predict(w: Array, sequences: list[Array], k: int, m: int) -> Array:
    return np.asarray(Sweep(w, Batch(sequences), k, m).log_Z.argmax(axis=0))


@hcrf_predict.slip
def best_path_only(w: Array, sequences: list[Array], k: int, m: int) -> Array:
    """You take the class of the single best path. P(y | X) counts all the paths of a class."""

    def best_scores(best: Array, steps: Array) -> Array:
        for step in steps:
            best = np.max(best[:, :, None] + step, axis=1)
        return np.asarray(best.max(axis=1))

    return np.array([best_scores(*log_potentials(w, X, k, m)).argmax() for X in sequences])


@hcrf_predict.slip
def partitions_overflow(w: Array, sequences: list[Array], k: int, m: int) -> Array:
    """On a long sequence every Z overflows, and the first class wins. Compare logarithms."""
    return np.asarray(np.exp(Sweep(w, Batch(sequences), k, m).log_Z).argmax(axis=0))


@hcrf_predict.slip
def classes_from_one(w: Array, sequences: list[Array], k: int, m: int) -> Array:
    """You number the classes from 1. Here they start at 0."""
    return predict(w, sequences, k, m) + 1


def _random_start(sequences: list[Array], k: int, m: int) -> Array:
    """Random, since states that start alike get the same gradient and stay alike."""
    return np.random.default_rng(0).normal(0, 0.1, weight_count(sequences[0].shape[1], k, m))


@hcrf_train.solution
def train(sequences: list[Array], labels: Array, k: int, m: int, lam: float) -> Array:
    start = _random_start(sequences, k, m)
    return descend(start, Batch(sequences), labels, k, m, lam, _ITERATIONS)


@hcrf_train.slip
def starts_at_zero(sequences: list[Array], labels: Array, k: int, m: int, lam: float) -> Array:
    """Your L is ln m, that of guessing. If all states start with the same weights, as at w = 0,
    what could ever make them differ?"""
    start = 0 * _random_start(sequences, k, m)
    return descend(start, Batch(sequences), labels, k, m, lam, _ITERATIONS)


@hcrf_train.slip
def stops_early(sequences: list[Array], labels: Array, k: int, m: int, lam: float) -> Array:
    """Your optimiser stops while L is still falling. Look at why it says that it stopped."""
    return descend(_random_start(sequences, k, m), Batch(sequences), labels, k, m, lam, 2)


@hcrf_evaluate.solution
def evaluate(labels: Array, predicted: Array, m: int) -> Evaluation:
    confusion = np.bincount(labels * m + predicted, minlength=m * m).reshape(m, m)
    return Evaluation(float(np.mean(labels == predicted)), confusion)


@hcrf_evaluate.slip
def confusion_transposed(labels: Array, predicted: Array, m: int) -> Evaluation:
    """Your rows are the predictions. Here each row is a true class."""
    return evaluate(predicted, labels, m)


@hcrf_evaluate.slip
def repeats_counted_once(labels: Array, predicted: Array, m: int) -> Evaluation:
    """No count of yours exceeds 1. With arrays as indices, += adds once however often a pair of
    indices occurs."""
    accuracy, confusion = evaluate(labels, predicted, m)
    return Evaluation(accuracy, np.minimum(confusion, 1))


@hcrf_evaluate.slip
def accuracy_in_per_cent(labels: Array, predicted: Array, m: int) -> Evaluation:
    """Your accuracy is in per cent. A share from 0 to 1 is asked for."""
    accuracy, confusion = evaluate(labels, predicted, m)
    return Evaluation(100 * accuracy, confusion)
