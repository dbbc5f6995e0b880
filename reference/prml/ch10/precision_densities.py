"""Log densities in symbols, written so that they are plainly affine in a precision and its log."""

import sympy as sp

from checker.proof import Sym


def log_spherical(squared_distance: Sym, size: Sym, tau: Sym) -> Sym:
    """ln N(x | mean, I/τ) in `size` dimensions."""
    return size * (sp.log(tau) - sp.log(2 * sp.pi)) / 2 - tau * squared_distance / 2


def with_gamma_means(affine: Sym, tau: Sym, shape: Sym, rate: Sym) -> Sym:
    """`affine` with τ and ln τ replaced by their means under Gam(shape, rate)."""
    return affine.xreplace({sp.log(tau): sp.digamma(shape) - sp.log(rate), tau: shape / rate})
