"""Forward–backward on a chain of states, computed and derived. The HMM and the CRF share it.

A path has the weight first[s₀] · steps[0][s₀, s₁] · steps[1][s₁, s₂] ⋯
"""

from itertools import pairwise, product
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym

Path = tuple[int, ...]


def log_messages(log_first: Array, log_steps: Array) -> tuple[Array, Array]:
    """ln α and ln β, with time as the first axis. Chains may be stacked along the axes after it."""
    log_alpha, log_beta = [log_first], [np.zeros_like(log_first)]
    for step in log_steps:
        log_alpha.append(np.logaddexp.reduce(log_alpha[-1][..., :, None] + step, axis=-2))
    for step in log_steps[::-1]:
        log_beta.append(np.logaddexp.reduce(step + log_beta[-1][..., None, :], axis=-1))
    return np.array(log_alpha), np.array(log_beta[::-1])


def pair_marginals(log_alpha: Array, log_steps: Array, log_beta: Array) -> Array:
    log_pairs = log_alpha[:-1, ..., :, None] + log_steps + log_beta[1:, ..., None, :]
    return np.asarray(scipy.special.softmax(log_pairs, axis=(-2, -1)))


class Chain:
    """Defines α, β and their total Z on symbols. `suffix` tells several chains apart."""

    def __init__(self, proof: Proof, first: list[Sym], steps: list[Any], suffix: str = "") -> None:
        self.proof, self.first, self.steps, self.suffix = proof, first, steps, suffix
        states = self.states = range(len(first))
        self.times = range(len(steps) + 1)
        self.alpha, self.beta = [first], [[sp.S.One for _ in states]]
        for t, step in enumerate(steps, start=1):
            sums = [sum(self.alpha[-1][i] * step[i][j] for i in states) for j in states]
            self.alpha.append(self.define_each(f"α_{t}", sums))
        for t, step in reversed([*enumerate(steps)]):
            sums = [sum(step[i][j] * self.beta[0][j] for j in states) for i in states]
            self.beta.insert(0, self.define_each(f"β_{t}", sums))
        self.Z = proof.define(f"Z{suffix}", sum(self.alpha[-1]))

    def define_each(self, name: str, meanings: list[Sym]) -> list[Sym]:
        return [self.proof.define(f"{name}{j}{self.suffix}", x) for j, x in enumerate(meanings)]

    def weight(self, path: Path) -> Sym:
        return self.first[path[0]] * self._moves(0, path)

    def paths(self) -> list[Path]:
        return [*product(self.states, repeat=len(self.times))]

    def through(self, t: int, *visited: int) -> Sym:
        """The weight of all the paths that visit these states from time t on."""
        return sum(self.weight(s) for s in self.paths() if s[t : t + len(visited)] == visited)

    def past(self, t: int, j: int) -> Sym:
        return sum(self.weight((*before, j)) for before in product(self.states, repeat=t))

    def future(self, t: int, j: int) -> Sym:
        endings = product(self.states, repeat=len(self.steps) - t)
        return sum(self._moves(t, (j, *after)) for after in endings)

    def derive_total(self) -> Sym:
        self.proof.claim(f"all paths add up to {self.Z}", self.through(0), self.Z)
        self.proof.step("take each factor out of the sums over earlier states", self.Z)
        return self.Z

    def derive_state(self, t: int) -> list[Sym]:
        """The probability of each state at time t."""
        messages = zip(self.alpha[t], self.beta[t], strict=True)
        gamma = self.define_each(f"γ_{t}", [a * b / self.Z for a, b in messages])
        f = self.proof.table("f", len(self.states))
        over_paths = sum(f[j] * self.through(t, j) for j in self.states) / self.Z
        self.proof.claim(f"the mean of any f of the state at time {t}", over_paths, f @ gamma)
        if 0 < t < len(self.steps):
            halves = sum(f[j] * self.past(t, j) * self.future(t, j) for j in self.states)
            self.proof.step("given the state, any past goes with any future", halves / self.Z)
        self.proof.step("the pasts add up to α and the futures to β", f @ gamma)
        return gamma

    def derive_pair(self, t: int) -> list[list[Sym]]:
        """The probability of each pair of states at times t and t + 1."""
        joined = np.outer(self.alpha[t], self.beta[t + 1]) * np.array(self.steps[t])
        xi = [self.define_each(f"ξ_{t}{i}", [x / self.Z for x in joined[i]]) for i in self.states]
        f = self.proof.table("f", *joined.shape)
        over_paths = sum(f[pair] * self.through(t, *pair) for pair in np.ndindex(f.shape))
        title = f"the mean of any f of the states at times {t} and {t + 1}"
        self.proof.claim(title, over_paths / self.Z, np.sum(f * xi))
        reason = "α sums the pasts, β the futures, and one step joins them"
        self.proof.step(reason, np.sum(f * joined) / self.Z)
        self.proof.step("name the shares", np.sum(f * xi))
        return xi

    def _moves(self, start: int, path: Path) -> Sym:
        return sp.Mul(*(self.steps[t][i][j] for t, (i, j) in enumerate(pairwise(path), start)))
