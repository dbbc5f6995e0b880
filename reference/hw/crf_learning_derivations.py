"""The hidden CRF's objective, prediction and evaluation, derived for a few sequences."""

from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from checker.model import Array, positives, reals, vectors
from checker.proof import Proof, Sym, derivative, dot, square
from exercises.hw.crf_inputs import P
from reference.hw.crf_batch import Batch, Sweep, loss_and_gradient, weight_count

SEQUENCES, CLASSES = range(2), range(2)
SIZES = {"n": len(SEQUENCES), "m": len(CLASSES)}


def derive_objective(proof: Proof, given: Sym, w: Sym, lam: Sym) -> tuple[Sym, Sym]:
    return _derive_loss(proof, given, w, lam, CLASSES)


def _derive_loss(
    proof: Proof, given: Sym, w: Sym, lam: Sym, classes: range, at: Array | None = None
) -> tuple[Sym, Sym]:
    """From Z and g = ∇ ln Z for each sequence and class. c is 1 at a label, and otherwise 0."""
    n, h = len(SEQUENCES), proof.vector("h", w.rows)
    cells = [*product(SEQUENCES, classes)]
    Z = {cell: given(_name("Z", cell), positives(), _of_cell(_Z, cell, at)) for cell in cells}
    g = {cell: given(_name("g", cell), vectors(P), _of_cell(_slope, cell, at)) for cell in cells}
    c = {cell: given(_name("c", cell), reals(), _is_label(*cell)) for cell in cells}
    for i in SEQUENCES:
        proof.assume(f"sequence {i} has one label", sum(c[i, y] for y in classes), 1)
    totals = [proof.define(f"Z_{i}", sum(Z[i, y] for y in classes)) for i in SEQUENCES]
    posterior = {(i, y): proof.define(f"P_{i}{y}", Z[i, y] / totals[i]) for i, y in cells}

    penalty, fit = lam * square(w) / 2, sum(c[cell] * sp.log(Z[cell]) for cell in cells)
    L = proof.define("L", penalty + (sum(map(sp.log, totals)) - fit) / n)
    defined = penalty - sum(c[cell] * sp.log(posterior[cell]) for cell in cells) / n
    proof.claim("the objective, from each Z = ∑ α at the last frame", defined, L)
    normalisers = sum(c[i, y] * sp.log(totals[i]) for i, y in cells)
    proof.step("split the logarithm of each ratio", penalty + (normalisers - fit) / n)
    proof.step("each sequence has one label", L)

    errors = {cell: (posterior[cell] - c[cell]) / n for cell in cells}
    grad = proof.define("grad", lam * w + sp.MatAdd(*(errors[cell] * g[cell] for cell in cells)))
    through_Z = sum(derivative(L, Z[cell]) * Z[cell] * dot(h, g[cell]) for cell in cells)
    title = "by the chain rule, w acts through the penalty and through the Z of every class"
    proof.claim(title, derivative(penalty, w, along=h) + through_Z, dot(h, grad))
    slopes = sum(errors[cell] * dot(h, g[cell]) for cell in cells)
    proof.step("the slope of L in ln Z is (P − c) / n", lam * dot(h, w) + slopes)
    proof.step("collect", dot(h, grad))
    return L, grad


def _name(letter: str, cell: tuple[int, int]) -> str:
    return f"{letter}_{cell[0]}{cell[1]}"


def _Z(sweep: Sweep, y: int) -> Any:
    return np.exp(sweep.log_Z[y, 0])


def _slope(sweep: Sweep, y: int) -> Array:
    return sweep.gradient(np.eye(len(sweep.log_Z))[:, [y]])


def _of_cell(quantity: Any, cell: tuple[int, int], at: Array | None = None) -> Any:
    """Finds a quantity of one sequence and class, `at` those weights or else at the input w."""

    def value(w: Array, sequences: list[Array], k: int, m: int) -> Any:
        return quantity(Sweep(w, Batch([sequences[cell[0]]]), k, m), cell[1])

    return value if at is None else lambda sequences, k, m: value(at, sequences, k, m)


def _is_label(i: int, y: int) -> Any:
    return lambda labels: float(labels[i] == y)


def derive_descent(proof: Proof, given: Sym, implements: Sym, lam: Sym) -> None:
    """The optimiser follows the gradient derived here, which is tried on two of the sequences."""
    n, trial = len(SEQUENCES), np.sin(np.arange(weight_count(d=5, k=6, m=3)) ** 2) / 4
    w = given("w", vectors(P), lambda: trial)
    _, grad = _derive_loss(proof, given, w, lam, range(3), trial)

    def followed(sequences: list[Array], labels: Array, k: int, m: int, lam: float) -> Array:
        return loss_and_gradient(trial, Batch(sequences[:n]), labels[:n], k, m, lam)[1]

    implements(grad, followed)


def derive_prediction(proof: Proof, given: Sym) -> list[Sym]:
    predictions = []
    for i in SEQUENCES:
        Z = [given(_name("Z", (i, y)), positives(), _of_cell(_Z, (i, y))) for y in CLASSES]
        choice = proof.define(f"ŷ_{i}", sp.Piecewise((1, Z[1] > Z[0]), (0, True)))
        error = (choice * Z[0] + (1 - choice) * Z[1]) / sum(Z)
        for other, condition in enumerate((Z[1] > Z[0], Z[1] <= Z[0])):
            with proof.case(condition):
                title = f"where Z_{i}{other} is the smaller, it alone makes the chance of error"
                proof.claim(title, error, Z[other] / sum(Z))
                proof.step("the class with the larger Z is chosen", Z[other] / sum(Z))
        predictions.append(choice)
    return predictions


def derive_evaluation(proof: Proof, solution: Sym) -> None:
    m, outcomes = 3, [*product(range(3), repeat=2)]

    def evaluated(pairs: Any) -> Any:
        return solution(*np.transpose(pairs), m)

    def marks_its_own_cell(pair: tuple[int, int]) -> bool:
        confusion = evaluated([pair]).confusion
        return bool(confusion[pair] == np.abs(confusion).sum() == 1)

    def adds_up(pairs: Any) -> bool:
        accuracy, confusion = evaluated(pairs)
        is_sum = np.array_equal(confusion, sum(evaluated([pair]).confusion for pair in pairs))
        return is_sum and bool(np.isclose(accuracy, np.trace(confusion) / len(pairs)))

    proof.exhaust("one sequence marks [its label, its prediction]", outcomes, marks_its_own_cell)
    title = "three sequences add their marks, and the accuracy is the diagonal's share"
    proof.exhaust(title, product(outcomes, repeat=3), adds_up)
