from checker.model import Array
from checker.proof import Proof, Sym, dot, identity, square
from exercises.prml.ch06.ex10_rank_one_kernel import ridge_scale, scale_from_dual


def _predictor(proof: Proof, a: Sym, f_train: Sym, c: Sym) -> Sym:
    """Begins the claim that y(x) = c·f(x), and gives f(x)."""
    f_new = proof.scalar("f(x)")
    k = proof.define("k", f_new * f_train)
    proof.claim("the prediction aᵀk is a multiple of f(x)", dot(a, k), c * f_new)
    proof.step("every term has the factor f(x)", dot(a, f_train) * f_new)
    return f_new


@scale_from_dual.derivation
def derive_scale(proof: Proof, a: Sym, f_train: Sym) -> Sym:
    c = proof.define("c", dot(a, f_train))
    f_new = _predictor(proof, a, f_train, c)
    proof.step("what is left does not depend on x", c * f_new)
    return c


@scale_from_dual.solution
def scale(a: Array, f_train: Array) -> float:
    return float(a @ f_train)


@scale_from_dual.slip
def f_itself(a: Array, f_train: Array) -> float:
    """The predictor is proportional to f, but need not equal it."""
    return 1.0


@scale_from_dual.slip
def coefficients_alone(a: Array, f_train: Array) -> float:
    """You add up the coefficients alone. k(x_n, x) has two factors, and only one is f(x)."""
    return float(a.sum())


@ridge_scale.derivation
def derive_ridge(proof: Proof, f_train: Sym, t: Sym, lam: Sym) -> Sym:
    c = proof.define("c", dot(f_train, t) / (lam + square(f_train)))
    a = proof.define("a", (t - c * f_train) / lam)
    system = f_train * f_train.T + lam * identity(t.rows)
    proof.claim("a solves the dual system, which has one solution", system * a, t)
    proof.step("(ffᵀ)a = (fᵀa)f", (dot(f_train, a) - c) * f_train + t)
    proof.step("c is chosen so that fᵀa = c", t)

    f_new = _predictor(proof, a, f_train, c)
    proof.step("put in a", (dot(f_train, t) - c * square(f_train)) / lam * f_new)
    proof.step("fᵀt = c(lam + fᵀf)", c * f_new)
    return c


@ridge_scale.solution
def ridge(f_train: Array, t: Array, lam: float) -> float:
    return float(f_train @ t / (lam + f_train @ f_train))


@ridge_scale.slip
def penalty_left_out(f_train: Array, t: Array, lam: float) -> float:
    """That is the least-squares fit. A larger lam should shrink c towards 0."""
    return ridge(f_train, t, 0.0)


@ridge_scale.slip
def dual_coefficients_summed(f_train: Array, t: Array, lam: float) -> float:
    """You add up the a_n alone. k(x_n, x) has two factors, and only one of them is f(x)."""
    return float((t - ridge(f_train, t, lam) * f_train).sum() / lam)
