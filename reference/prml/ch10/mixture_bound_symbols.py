"""The variational mixture's bound in symbols: the terms of each component, and of the weights."""

import sympy as sp

from checker.proof import MultiPolygamma, Proof, Sym, derivative, dot, entrywise, inv, trace
from reference.prml.ch10 import variational_mixture_symbols as symbols
from reference.prml.ch10.variational_mixture_symbols import Law, Statistics


class ComponentTerms:
    """The terms of L that hold one component's β, m, W and ν."""

    def __init__(self, proof: Proof, X: list[Sym], r_k: Sym, prior: Law, law: Law) -> None:
        self.proof, self.prior, self.law, self.D = proof, prior, law, law.m.rows
        self.points = [*zip(r_k, X, strict=True)]
        self.count = self._define("N", sum(r_k))
        # The prior acts as one more point, at m0, of weight β0.
        self.offsets = [(weight, x - law.m) for weight, x in [*self.points, (prior.beta, prior.m)]]
        self.F = self._define("F", sum((w * d * d.T for w, d in self.offsets), inv(prior.W)))
        self.spare = self._define("e_ν", prior.nu + self.count - law.nu)

    def terms(self, at: Statistics) -> Sym:
        fit = sum(weight * at.log_likelihood(x) for weight, x in self.points)
        of_prior, of_q = (symbols.log_density(self.proof, p, at) for p in (self.prior, self.law))
        return fit + of_prior - of_q

    def closed_form(self) -> Sym:
        proof, prior, law, D = self.proof, self.prior, self.law, self.D
        in_beta = sp.log(prior.beta / law.beta) - (prior.beta + self.count) / law.beta + 1
        in_w = self.spare * symbols.averaged(proof, law).log_det - law.nu * trace(self.F * law.W)
        constants = symbols.log_b(proof, prior) - symbols.log_b(proof, law)
        rest = D * (in_beta + law.nu - self.count * symbols.LOG_2PI)
        return self._define("L", (in_w + rest) / 2 + constants)

    def derive_closed_form(self) -> None:
        terms = self.terms(symbols.averaged(self.proof, self.law))
        self.proof.claim("one component's terms of the bound, gathered", terms, self.closed_form())
        self.proof.step("each square is a trace with W, and they add up to F", self.closed_form())

    def slopes(self) -> tuple[Sym, Sym, Sym, Sym]:
        prior, law, D = self.prior, self.law, self.D
        pull = sp.MatAdd(*(weight * offset for weight, offset in self.offsets))
        bend = self.spare * MultiPolygamma(1, law.nu / 2, D) / 4
        return (
            self._define("g_β", D * (prior.beta + self.count - law.beta) / (2 * law.beta**2)),
            self._define("g_m", law.nu * law.W * pull),
            self._define("g_W", ((prior.nu + self.count) * inv(law.W) - law.nu * self.F) / 2),
            self._define("g_ν", bend - trace(self.F * law.W) / 2 + D / 2),
        )

    def derive_slopes(self) -> None:
        proof, law, L = self.proof, self.law, self.closed_form()
        g_beta, g_m, g_W, g_nu = self.slopes()
        h, H = proof.vector("h", self.D), proof.covariance("H", self.D)
        proof.claim("the slope in β, zero at [10.60]", derivative(L, law.beta), g_beta)
        proof.step("only a logarithm and a quotient hold β", g_beta)
        proof.claim("the slope in m, zero at [10.61]", derivative(L, law.m, along=h), dot(h, g_m))
        proof.step("only F holds m", dot(h, g_m))
        proof.claim("the slope in W", derivative(L, law.W, along=H), trace(g_W * H))
        in_log_det = (self.spare + law.nu) * trace(inv(law.W) * H)
        reason = "lnΛ̃ and lnB each hold ln |W|, whose slope is Tr(W⁻¹H)"
        proof.step(reason, (in_log_det - law.nu * trace(self.F * H)) / 2)
        proof.step("collect", trace(g_W * H))
        proof.claim("the slope in ν", derivative(L, law.nu), g_nu)
        proof.step("the slope of −lnB is ½lnΛ̃, which cancels that of e_ν", g_nu)
        factor = MultiPolygamma(1, law.nu / 2, self.D) / 4 - self.D / (2 * law.nu)
        title = "both vanish at e_ν = 0, which is [10.63], with W⁻¹ = F, which is [10.62]"
        proof.claim(title, g_nu - trace(g_W * law.W) / law.nu, self.spare * factor)
        proof.step("the traces with F cancel", self.spare * factor)

    def _define(self, name: str, meaning: Sym) -> Sym:
        return self.proof.define(name + self.law.tag, meaning)


def component_terms(proof: Proof, given: Sym, X: list[Sym], r: Sym) -> list[ComponentTerms]:
    prior, laws = symbols.prior_law(given), symbols.post_laws(given)
    return [ComponentTerms(proof, X, r[:, k], prior, law) for k, law in enumerate(laws)]


def weight_terms(alpha0: Sym, counts: Sym, alpha: Sym, logs: Sym) -> Sym:
    """∑_k N_k ln π_k + ln p(π) − ln q(π)."""
    spare = entrywise(lambda count, own: alpha0 + count - own, counts, alpha)
    log_c0 = sp.loggamma(alpha.rows * alpha0) - alpha.rows * sp.loggamma(alpha0)
    return dot(spare, logs) + log_c0 - symbols.log_c(alpha)
