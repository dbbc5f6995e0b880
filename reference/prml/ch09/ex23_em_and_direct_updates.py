from checker.model import Array
from checker.proof import Proof, Sym, entrywise, total
from exercises.prml.ch09.ex23_em_and_direct_updates import EmUpdate, em_from_direct


@em_from_direct.derivation
def derive(
    proof: Proof, alpha: Sym, beta: Sym, alpha_dir: Sym, beta_dir: Sym, gamma: Sym, N: Sym
) -> tuple[Sym, Sym]:
    def each(formula: Sym) -> Sym:
        return entrywise(formula, gamma, alpha, alpha_dir)

    # The definitions of the direct update and of γ, solved for what is hidden.
    squares = proof.define("m²", each(lambda g, a, direct: g / direct))
    variances = proof.define("S_ii", each(lambda g, a, direct: (1 - g) / a))
    residual = proof.define("residual", (N - total(gamma)) / beta_dir)

    alpha_em = proof.define("alpha_em", each(lambda g, a, d: a * d / (g * a + (1 - g) * d)))
    proof.claim(
        "the EM update of α [9.67]",
        entrywise(lambda p, s: 1 / (p + s), squares, variances),
        alpha_em,
    )
    proof.step("eliminate m and S", each(lambda g, a, d: 1 / (g / d + (1 - g) / a)))
    proof.step("clear the fractions", alpha_em)
    damped = each(lambda g, a, direct: g * (1 / direct - 1 / a))
    title = "1/α_i moves γ_i > 0 times as far under EM, so it rests under both or neither"
    proof.claim(title, entrywise(lambda em, a: 1 / em - 1 / a, alpha_em, alpha), damped)
    proof.step("the terms in 1/α_i combine", damped)

    g = proof.define("g", total(gamma) / N)
    beta_em = proof.define("beta_em", 1 / ((1 - g) / beta_dir + g / beta))
    proof.claim("the EM update of β [9.68]", N / (residual + total(gamma) / beta), beta_em)
    proof.step("eliminate the residual", N / (N * (1 - g) / beta_dir + N * g / beta))
    proof.step("N cancels", beta_em)
    damped = (1 - g) * (1 / beta_dir - 1 / beta)
    proof.claim("1/β moves 1 − g > 0 times as far under EM", 1 / beta_em - 1 / beta, damped)
    proof.step("the terms in 1/β combine", damped)
    return alpha_em, beta_em


@em_from_direct.solution
def damped_step(
    alpha: Array, beta: float, alpha_dir: Array, beta_dir: float, gamma: Array, N: int
) -> EmUpdate:
    g = gamma.sum() / N
    return EmUpdate(
        1 / (gamma / alpha_dir + (1 - gamma) / alpha), 1 / ((1 - g) / beta_dir + g / beta)
    )


@em_from_direct.slip
def printed_equivalence(
    alpha: Array, beta: float, alpha_dir: Array, beta_dir: float, gamma: Array, N: int
) -> EmUpdate:
    """You return the direct update. The book calls it equivalent to [9.67] and [9.68], and the
    book is wrong there for a single step: only the fixed points agree."""
    return EmUpdate(alpha_dir, beta_dir)


@em_from_direct.slip
def precisions_averaged(
    alpha: Array, beta: float, alpha_dir: Array, beta_dir: float, gamma: Array, N: int
) -> EmUpdate:
    """You average the precisions. The terms that EM adds up are variances."""
    g = gamma.sum() / N
    return EmUpdate(gamma * alpha_dir + (1 - gamma) * alpha, (1 - g) * beta_dir + g * beta)


@em_from_direct.slip
def shares_swapped(
    alpha: Array, beta: float, alpha_dir: Array, beta_dir: float, gamma: Array, N: int
) -> EmUpdate:
    """You swap the shares of the old and the direct value. If the data fix a weight exactly, S_ii
    is 0: which value should EM give then?"""
    return damped_step(alpha_dir, beta_dir, alpha, beta, gamma, N)
