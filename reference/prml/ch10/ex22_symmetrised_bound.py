import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, entrywise, total
from exercises.prml.ch10.ex22_symmetrised_bound import mixture_bound, symmetrised_bound


@mixture_bound.derivation(J=3)
def derive_mixture(proof: Proof, L: Sym, w: Sym) -> Sym:
    # Any distribution on any number of states, and any joint there, can be written so.
    states = proof.size("states")
    heights = proof.define("heights", entrywise(sp.exp, proof.vector("s", states)))
    q, log_p = proof.define("q", heights / total(heights)), proof.vector("lnp", states)
    own = proof.define("L_q", dot(q, log_p - entrywise(sp.log, q)))
    share = dot(w[0] * q, log_p - entrywise(sp.log, w[0] * q))
    title = "where q_j lives the mixture is w_j q_j, so those states add this to its bound"
    proof.claim(title, share, w[0] * (own - sp.log(w[0])))
    proof.step("split the logarithm", w[0] * (own - sp.log(w[0]) * total(q)))
    proof.step("q_j sums to 1", w[0] * (own - sp.log(w[0])))

    entropy = proof.define("H_w", -sum(weight * sp.log(weight) for weight in w))
    bound = proof.define("bound", dot(w, L) + entropy)
    shares = sum(weight * (L_j - sp.log(weight)) for weight, L_j in zip(w, L, strict=True))
    proof.claim("no two overlap, so their shares add", shares, bound)
    proof.step("the mean of the bounds, and the entropy of the weights", bound)
    return bound


@mixture_bound.solution
def mixed(L: Array, w: Array) -> float:
    return float(np.dot(w, L) + scipy.special.entr(w).sum())


@mixture_bound.slip
def evidences_averaged(L: Array, w: Array) -> float:
    """You average exp(L), as if each bound were an evidence. The bound of a mixture comes from
    its definition: what is the mixture's density where q_j lives?"""
    return float(scipy.special.logsumexp(L, b=w))


@mixture_bound.slip
def entropy_left_out(L: Array, w: Array) -> float:
    """You average the bounds, but L is not linear in q. The mixture is broader than any q_j."""
    return float(w @ L)


@mixture_bound.slip
def entropy_subtracted(L: Array, w: Array) -> float:
    """Your bound falls when q spreads over more modes. Check the sign: ln q is subtracted."""
    return float(w @ L - scipy.special.entr(w).sum())


@mixture_bound.slip
def log_of_zero(L: Array, w: Array) -> float:
    """Your bound breaks when a weight is 0. Such a q_j adds nothing."""
    return float(w @ (L - np.log(w)))


@symmetrised_bound.derivation
def derive_symmetrised(proof: Proof, L: Sym, K: Sym) -> Sym:
    copies = sp.factorial(K)
    bound = proof.define("bound", L + sp.log(copies))
    shares = sp.Sum((L - sp.log(1 / copies)) / copies, (proof.integer("j"), 1, copies))
    title = "each of the K! copies has the bound L and the weight w = 1/K!, and adds w(L − ln w)"
    proof.claim(title, shares, bound)
    proof.step("the K! terms are equal", L - sp.log(1 / copies))
    proof.step("the logarithm of a reciprocal", bound)
    return bound


@symmetrised_bound.solution
def symmetrised(L: float, K: int) -> float:
    return float(L + scipy.special.gammaln(K + 1))


@symmetrised_bound.slip
def one_mode_a_component(L: float, K: int) -> float:
    """You count K modes. There is one for each way of numbering the K components."""
    return float(L + np.log(K))


@symmetrised_bound.slip
def penalty(L: float, K: int) -> float:
    """Your bound falls, but a q that covers more of the posterior is closer to it."""
    return 2 * L - symmetrised(L, K)


@symmetrised_bound.slip
def factorial_overflows(L: float, K: int) -> float:
    """The number of copies overflows a float for large K. Find its logarithm directly."""
    return float(L + np.log(scipy.special.factorial(K)))
