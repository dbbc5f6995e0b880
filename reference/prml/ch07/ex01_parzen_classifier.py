import numpy as np

from checker.model import Array, vectors
from checker.proof import Proof, Sym, dot, ones, square, total
from exercises.prml.ch07.ex01_parzen_classifier import Kernel, N, Rule, linear_rule, parzen_score


def _class_weights(proof: Proof, t: Sym) -> tuple[Sym, Sym]:
    """For each class, the vector that is 1/(its size) on its points and 0 elsewhere."""
    positive, negative = ones(t.rows) + t, ones(t.rows) - t
    return proof.define("c₊", positive / total(positive)), proof.define(
        "c₋", negative / total(negative)
    )


@parzen_score.derivation
def derive_score(proof: Proof, given: Sym, t: Sym) -> Sym:
    k = given("k", vectors(N), lambda x, X, kernel: np.array([kernel(x, row) for row in X]))
    c_pos, c_neg = _class_weights(proof, t)
    p_pos, p_neg = proof.define("p(x|+1)", dot(c_pos, k)), proof.define("p(x|−1)", dot(c_neg, k))
    p = proof.define("p(x)", (p_pos + p_neg) / 2)
    post_pos, post_neg = (
        proof.define("P(+1|x)", p_pos / (2 * p)),
        proof.define("P(−1|x)", p_neg / (2 * p)),
    )
    d = proof.define("d", dot(c_pos - c_neg, k))

    saving = 2 * p * ((1 - post_neg) - (1 - post_pos))
    proof.claim("d has the sign of the risk saved by answering +1 and not −1", saving, d)
    proof.step("Bayes' rule: p(x) and the equal priors cancel", p_pos - p_neg)
    proof.step("each density averages the kernel values k over its own class", d)
    return d


@parzen_score.solution
def score(x: Array, X: Array, t: Array, kernel: Kernel) -> float:
    values = np.array([kernel(x, row) for row in X])
    return float(values[t > 0].mean() - values[t < 0].mean())


@parzen_score.slip
def class_sizes_left_out(x: Array, X: Array, t: Array, kernel: Kernel) -> float:
    """You sum the kernels of each class. Does each of your class densities have mass 1?"""
    return float(t @ [kernel(x, row) for row in X])


@parzen_score.slip
def sign_reversed(x: Array, X: Array, t: Array, kernel: Kernel) -> float:
    """Your sign is reversed: d should be positive where class +1 is the more probable."""
    return -score(x, X, t, kernel)


@parzen_score.slip
def priors_from_the_counts(x: Array, X: Array, t: Array, kernel: Kernel) -> float:
    """You weight each class by its share of the points. Both priors are ½ here."""
    return 2 * class_sizes_left_out(x, X, t, kernel) / len(t)


@linear_rule.derivation
def derive_rule(proof: Proof, Phi: Sym, t: Sym) -> tuple[Sym, Sym]:
    phi = proof.vector("φ", Phi.cols)
    c_pos, c_neg = _class_weights(proof, t)
    m_pos, m_neg = proof.define("m₊", Phi.T * c_pos), proof.define("m₋", Phi.T * c_neg)
    w = proof.define("w", m_pos - m_neg)
    b0 = proof.define("b0", (square(m_neg) - square(m_pos)) / 2)

    proof.claim("the Parzen score is linear", dot(c_pos - c_neg, Phi * phi), dot(w, phi))
    proof.step("average inside the inner product", dot(m_pos, phi) - dot(m_neg, phi))
    proof.step("collect", dot(w, phi))

    lead = (square(phi - m_neg) - square(phi - m_pos)) / 2
    proof.claim("the nearest-mean rule adds an offset", lead, dot(w, phi) + b0)
    expanded = dot(m_pos - m_neg, phi) + (square(m_neg) - square(m_pos)) / 2
    proof.step("expand both squares; ‖φ‖² cancels", expanded)
    proof.step("the offset is 0 only for means of equal length", dot(w, phi) + b0)
    return w, b0


@linear_rule.solution
def rule(Phi: Array, t: Array) -> Rule:
    m_pos, m_neg = Phi[t > 0].mean(axis=0), Phi[t < 0].mean(axis=0)
    return Rule(m_pos - m_neg, (m_neg @ m_neg - m_pos @ m_pos) / 2)


@linear_rule.slip
def printed_rule(Phi: Array, t: Array) -> Rule:
    """You take the Parzen rule for the nearest-mean rule, as Exercise 7.1 does, and the book is
    wrong there. Try means at 3 and 1 on a line, and a point at 1."""
    return rule(Phi, t)._replace(b0=0.0)


@linear_rule.slip
def offset_negated(Phi: Array, t: Array) -> Rule:
    """Your b0 has the wrong sign. What should the rule give midway between the means?"""
    w, b0 = rule(Phi, t)
    return Rule(w, -b0)


@linear_rule.slip
def sums_for_means(Phi: Array, t: Array) -> Rule:
    """Your w sums the features of each class, so that the larger class counts for more."""
    return rule(Phi, t)._replace(w=t @ Phi)
