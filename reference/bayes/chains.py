"""The two ways in which this chapter's samplers run a Markov chain."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from checker.model import Array

# numpy advances this many chains for little more than the price of one.
CHAINS = 100


def collect(sweeps: Iterator[Array], n: int, burn_in: int, thin: int) -> Array:
    """n rows, one chain after another. Each sweep has a row for each of the `CHAINS`."""
    kept = [*islice(islice(sweeps, burn_in, None, thin), -(-n // CHAINS))]
    return np.concatenate(np.stack(kept, axis=1))[:n]


def independence_chain(proposals: Array, log_weights: Array, rng: np.random.Generator) -> Array:
    """Metropolis–Hastings over independent proposals. A weight is target ÷ proposal density."""
    weights = log_weights.tolist()
    limits = (log_weights + rng.exponential(size=len(weights))).tolist()
    current, visited = 0, []
    for proposed, limit in enumerate(limits):
        if weights[current] < limit:
            current = proposed
        visited.append(current)
    return proposals[visited]
