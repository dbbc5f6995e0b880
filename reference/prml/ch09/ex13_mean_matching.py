import numpy as np

from checker.model import Array, matrices, positives, vectors
from checker.proof import Proof, Sym, diag, inv, ones, total
from exercises.prml.ch09.ex13_mean_matching import (
    OTHERS,
    Collapsed,
    from_identical_start,
    missing_mean,
)
from exercises.prml.ch09.mixtures import D, N
from reference.prml.ch09.mixture_proofs import trial


def _data(proof: Proof, given: Sym, xbar: Sym) -> Sym:
    X = given("points", matrices(N, D))
    proof.assume("xbar is the plain mean", X.T * ones(X.rows), X.rows * xbar)
    return X


@missing_mean.derivation
def derive_missing(proof: Proof, given: Sym, xbar: Sym, mu_others: Sym) -> Sym:
    X = _data(proof, given, xbar)
    G = given("γ_others", matrices(N, OTHERS), lambda gamma: gamma[:, :-1])
    others = given("π_others", vectors(OTHERS), lambda pi: pi[:-1])
    last = given("π_last", positives(), lambda pi: pi[-1])
    proof.assume("the M step for the other means", X.T * G, X.rows * mu_others.T * diag(others))
    mean = proof.define("mu_last", (xbar - mu_others.T * others) / last)
    gamma_last = ones(X.rows) - G * ones(G.cols)
    title = "the M step for the last mean, whose γ is what the others leave, gives ∑π_k μ_k = xbar"
    proof.claim(title, X.T * gamma_last / (X.rows * last), mean)
    proof.step("the whole data sums to N·xbar", (xbar - X.T * G * ones(G.cols) / X.rows) / last)
    proof.step("each other component's share of that sum is Nπ_k μ_k", mean)
    return mean


@missing_mean.solution
def what_is_left(xbar: Array, pi: Array, mu_others: Array) -> Array:
    return np.asarray((xbar - pi[:-1] @ mu_others) / pi[-1])


@missing_mean.slip
def last_weight_left_out(xbar: Array, pi: Array, mu_others: Array) -> Array:
    """You return the last component's contribution to the mixture's mean, weight included."""
    return np.asarray(xbar - pi[:-1] @ mu_others)


@missing_mean.slip
def means_unweighted(xbar: Array, pi: Array, mu_others: Array) -> Array:
    """You take xbar for the plain average of the means, but their weights differ."""
    return np.asarray(len(pi) * xbar - mu_others.sum(axis=0))


@from_identical_start.derivation
def derive_collapse(proof: Proof, given: Sym, xbar: Sym, pi0: Sym) -> tuple[Sym, ...]:
    X = _data(proof, given, xbar)
    f, each, all_k = trial(proof, "f", X.rows), ones(X.rows), ones(pi0.rows)
    proof.assume("the weights sum to 1", total(pi0), 1)
    row, pi = proof.define("gamma_row", pi0), proof.define("pi", pi0)
    mu, gamma, joint = proof.define("mu", all_k * xbar.T), each * row.T, f * pi0.T

    title = "E step: with equal means, x_n has one probability f_n under every component"
    proof.claim(f"{title}, and so under the mixture", joint * all_k, f)
    proof.step("take f_n out of the sum over k", total(pi0) * f)
    proof.step("the weights sum to 1", f)
    proof.claim("so every point has the same responsibilities", inv(diag(f)) * joint, gamma)
    proof.step("f_n cancels", gamma)
    proof.claim("M step: the weights stay", gamma.T * each / X.rows, pi)
    proof.step("average N equal rows", pi)
    title = "M step: the means are equal again, so every later round repeats this one"
    proof.claim(title, inv(diag(gamma.T * each)) * gamma.T * X, mu)
    proof.step("π_k cancels", all_k * each.T * X / X.rows)
    proof.step("this is the plain mean", mu)
    return row, pi, mu


@from_identical_start.solution
def collapsed(xbar: Array, pi0: Array, mu_start: Array) -> Collapsed:
    return Collapsed(pi0, pi0, np.tile(xbar, (len(pi0), 1)))


@from_identical_start.slip
def weights_even_out(xbar: Array, pi0: Array, mu_start: Array) -> Collapsed:
    """You make the weights equal. In the E step the likelihoods cancel; does everything?"""
    return collapsed(xbar, np.full(len(pi0), 1 / len(pi0)), mu_start)


@from_identical_start.slip
def means_stay(xbar: Array, pi0: Array, mu_start: Array) -> Collapsed:
    """You leave the means at their start. They stay equal, but the first M step moves them."""
    return collapsed(mu_start, pi0, mu_start)
