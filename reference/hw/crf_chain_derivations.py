"""The hidden CRF on one sequence, derived for three frames, two states and two classes."""

from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, derivative, dot
from exercises.hw.crf_inputs import P
from reference.hw.chains import Chain
from reference.hw.crf_batch import Weights
from reference.hw.crf_sequence import frame_features

FRAMES, STATES, CLASSES = range(3), range(2), range(2)
START = len(STATES)
SIZES = {"T": len(FRAMES), "k": len(STATES), "m": len(CLASSES)}
# Each (t, previous state, state) that a path can have.
MOVES = [(t, j, i) for t in FRAMES for j in (STATES if t else [START]) for i in STATES]


def derive_features(proof: Proof, solution: Sym) -> None:
    d, k, m = 2, len(STATES), len(CLASSES)
    X, Ws, Wl = proof.table("X", len(FRAMES), d), proof.table("Ws", d, k), proof.table("Wl", k, m)
    Wt = proof.table("Wt", k, k + 1, m)
    w = Weights(Ws, Wl, Wt).flat()

    def score(y: int, s: tuple[int, ...]) -> Sym:
        moves = zip(X, s, (START, *s), strict=False)
        return sum(x @ Ws[:, i] + Wl[i, y] + Wt[i, j, y] for x, i, j in moves)

    def by_features(y: int, s: tuple[int, ...]) -> Sym:
        return w @ solution(y, np.array(s), X, k, m)

    example = 1, (0, 1, 1)
    proof.claim("class 1 with the path 0, 1, 1", score(*example), by_features(*example))
    proof.step("collect what multiplies each weight", by_features(*example))
    proof.exhaust(
        "the same holds for every class and path",
        product(CLASSES, product(STATES, repeat=len(FRAMES))),
        lambda pair: sp.expand(score(*pair) - by_features(*pair)) == 0,
    )


class _ClassChain(Chain):
    """The chain of class `number`, or of the input y. Only w·φ matters, so any features will do."""

    def __init__(self, proof: Proof, given: Sym, w: Sym, number: int | None = None) -> None:
        suffix = "" if number is None else f"|{number}"

        def features(t: int, j: int, i: int) -> Sym:
            def value(y: int, X: Array, k: int, m: int) -> Array:
                return frame_features(y, i, j, X[t], k, m)

            fixed = value if number is None else lambda X, k, m: value(number, X, k, m)
            return given(f"φ_{t}{j}{i}{suffix}", vectors(P), fixed)

        self.phi = {move: features(*move) for move in MOVES}
        psi = self.psi = {
            (t, j, i): proof.define(f"ψ_{t}{j}{i}{suffix}", sp.exp(dot(w, phi)))
            for (t, j, i), phi in self.phi.items()
        }
        steps = [[[psi[t, j, i] for i in STATES] for j in STATES] for t in FRAMES[1:]]
        super().__init__(proof, [psi[0, START, i] for i in STATES], steps, suffix)


def derive_messages(proof: Proof, given: Sym, w: Sym) -> tuple[Any, Any]:
    log_alpha, log_beta = [], []
    for y in CLASSES:
        chain = _ClassChain(proof, given, w, y)
        log_alpha.append(_derive_logs(chain, "α", chain.alpha, chain.past, FRAMES[2:]))
        log_beta.append(_derive_logs(chain, "β", chain.beta, chain.future, FRAMES[:-2]))
    return log_alpha, log_beta


def _derive_logs(chain: Chain, name: str, messages: Any, sums: Any, recursive: range) -> Any:
    """Outside the `recursive` times, a message is its defining sum as it stands."""
    logs = [chain.define_each(f"ln {name}_{t}", [*map(sp.log, messages[t])]) for t in FRAMES]
    for t, i in product(recursive, STATES):
        title = f"the recursion gives {messages[t][i]}"
        chain.proof.claim(title, sums(t, i), sp.exp(logs[t][i]))
        chain.proof.step("group by the neighbouring state, in the same class", messages[t][i])
        chain.proof.step("take the logarithm", sp.exp(logs[t][i]))
    return logs


def derive_marginals(proof: Proof, given: Sym, w: Sym) -> tuple[Any, Any]:
    chains = [_ClassChain(proof, given, w, y) for y in CLASSES]
    total, classes = sum(chain.derive_total() for chain in chains), []
    for y, chain in enumerate(chains):
        classes.append(proof.define(f"P_{y}", chain.Z / total))
        title = f"the paths in class {y} have the share {classes[y]} of the total"
        proof.claim(title, chain.through(0), classes[y] * total)
        messages = sum(a * b for a, b in zip(chain.alpha[1], chain.beta[1], strict=True))
        proof.step("split each path at frame 1", messages)
        proof.step("∑ αβ is the same at every frame, and at the last β is 1", classes[y] * total)
    return classes, [[chain.derive_pair(t) for t in FRAMES[:-1]] for chain in chains]


def derive_log_partition(proof: Proof, given: Sym, w: Sym) -> tuple[Sym, Sym]:
    chain, h = _ClassChain(proof, given, w), proof.vector("h", w.rows)
    Z, log_Z = chain.Z, proof.define("log_Z", sp.log(chain.Z))
    proof.claim("the sum over all paths", chain.through(0), sp.exp(log_Z))
    proof.step("take each factor out of the sums over earlier states", Z)
    proof.step("take the logarithm", sp.exp(log_Z))

    through = {
        (t, j, i): (chain.alpha[t - 1][j] if t else 1) * chain.psi[t, j, i] * chain.beta[t][i]
        for t, j, i in MOVES
    }
    grad = proof.define("grad", sp.MatAdd(*(through[move] * chain.phi[move] for move in MOVES)) / Z)
    along = {move: dot(h, phi) for move, phi in chain.phi.items()}
    by_path = sum(
        chain.weight(s) * sum(along[move] for move in zip(FRAMES, (START, *s), s, strict=False))
        for s in chain.paths()
    )
    slope = derivative(chain.through(0), w, along=h) / Z
    proof.claim("the slope of ln Z along any h is that of Z, over Z", slope, dot(h, grad))
    proof.step("each path's exponential brings down its features", by_path / Z)
    by_move = sum(through[move] * along[move] for move in MOVES)
    proof.step("group by frame and pair of states: those paths add up to αψβ", by_move / Z)
    proof.step("collect", dot(h, grad))
    return log_Z, grad
