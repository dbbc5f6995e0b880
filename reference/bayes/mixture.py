from typing import Any

import numpy as np
import scipy

from checker.model import Array
from exercises.bayes.mixture import (
    MeanConditional,
    bayes_mixture_log_joint,
    gibbs_label_conditional,
    gibbs_mean_conditional,
    gibbs_sigma_log_ratio,
    gibbs_weight_conditional,
    mixture_posterior_predictive,
    sample_bayes_mixture,
)
from exercises.bayes.mixture_model import MAX_SIGMA, PRIOR_MEAN, PRIOR_PRECISION
from reference.bayes import mixture_derivations as derivations
from reference.bayes.chains import collect
from reference.bayes.mixture_gibbs import (
    in_order_of_means,
    label_scores,
    mean_conditional,
    sigma_log_ratio,
    sweeps,
)
from reference.gaussians import log_univariate

bayes_mixture_log_joint.derivation(derivations.derive_joint)
gibbs_label_conditional.derivation(derivations.derive_label)
gibbs_weight_conditional.derivation(derivations.derive_weights)
gibbs_mean_conditional.derivation(derivations.derive_mean)
gibbs_sigma_log_ratio.derivation(derivations.derive_ratio)
sample_bayes_mixture.derivation(derivations.derive_sweep)
mixture_posterior_predictive.derivation(S=2, K=2)(derivations.derive_predictive)


@bayes_mixture_log_joint.solution
def log_joint(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    if sigma.max() > MAX_SIGMA:
        return -np.inf
    size = len(pi)
    constant = scipy.special.gammaln(size * alpha) - size * scipy.special.gammaln(alpha)
    weights = constant + (alpha - 1) * np.log(pi).sum() + np.log(pi[z]).sum()
    means = log_univariate(mu, PRIOR_MEAN, 1 / PRIOR_PRECISION).sum()
    components = means - size * np.log(MAX_SIGMA)
    return float(weights + components + log_univariate(x, mu[z], sigma[z] ** 2).sum())


@bayes_mixture_log_joint.slip
def narrow_prior(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    """Your means have the prior variance 0.01. That is their precision."""
    wrong, right = (log_univariate(mu, PRIOR_MEAN, PRIOR_PRECISION**p).sum() for p in (1, -1))
    return float(log_joint(x, z, pi, mu, sigma, alpha) + wrong - right)


@bayes_mixture_log_joint.slip
def labels_are_free(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    """A factor is missing: the labels z are random too."""
    return float(log_joint(x, z, pi, mu, sigma, alpha) - np.log(pi[z]).sum())


@gibbs_label_conditional.solution
def label_probabilities(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    return scipy.special.softmax(label_scores(x_i, pi, mu, sigma))


@gibbs_label_conditional.slip
def weights_ignored(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    """You compare the densities alone. Some components are more likely beforehand."""
    return label_probabilities(x_i, np.ones_like(pi), mu, sigma)


@gibbs_label_conditional.slip
def heights_ignored(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    """You drop the Gaussians' normalisers, but they differ between the components."""
    return label_probabilities(x_i, pi * sigma, mu, sigma)


@gibbs_weight_conditional.solution
def weight_counts(z: Array, K: int, alpha: float) -> Array:
    return np.asarray(alpha + np.bincount(z, minlength=K))


@gibbs_weight_conditional.slip
def exponents_returned(z: Array, K: int, alpha: float) -> Array:
    """Those are the exponents of pi. How do a Dirichlet's parameters relate to them?"""
    return weight_counts(z, K, alpha - 1)


@gibbs_weight_conditional.slip
def prior_forgotten(z: Array, K: int, alpha: float) -> Array:
    """Those are the counts alone. The prior adds to them."""
    return weight_counts(z, K, 0.0)


@gibbs_mean_conditional.solution
def component_mean(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    own = x[z == k]
    return MeanConditional(*mean_conditional(len(own), own.sum(), sigma_k, PRIOR_PRECISION))


@gibbs_mean_conditional.slip
def prior_variance_for_precision(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    """Your prior pulls far too hard. 0.01 is already a precision."""
    own = x[z == k]
    return MeanConditional(*mean_conditional(len(own), own.sum(), sigma_k, 1 / PRIOR_PRECISION))


@gibbs_mean_conditional.slip
def all_points_used(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    """You use every point. Which factors of the joint hold mu[k]?"""
    return component_mean(x, np.full(len(x), k), k, sigma_k)


@gibbs_sigma_log_ratio.solution
def log_ratio(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    offsets = x[z == k] - mu_k
    return (
        sigma_log_ratio(len(offsets), offsets @ offsets, old, new) if new < MAX_SIGMA else -np.inf
    )


@gibbs_sigma_log_ratio.slip
def normalisers_cancelled(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    """You keep only the exponents. A Gaussian's normaliser depends on sigma too."""
    return log_ratio(x, z, k, mu_k, old, new) - np.sum(z == k) * np.log(old / new)


@gibbs_sigma_log_ratio.slip
def bound_ignored(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    """The prior cancels only where it is positive. What is its density above 10?"""
    offsets = x[z == k] - mu_k
    return sigma_log_ratio(len(offsets), offsets @ offsets, old, new)


def unordered_draws(
    x: Array, K: int, alpha: float, prior_precision: float, n: int, rng: np.random.Generator
) -> Array:
    return collect(sweeps(x, K, alpha, prior_precision, rng), n, burn_in=60, thin=10)


@sample_bayes_mixture.solution
def gibbs(x: Array, K: int, alpha: float, n: int, rng: np.random.Generator) -> Array:
    return in_order_of_means(unordered_draws(x, K, alpha, PRIOR_PRECISION, n, rng))


@sample_bayes_mixture.slip
def precision_for_variance(
    x: Array, K: int, alpha: float, n: int, rng: np.random.Generator
) -> Array:
    """Your means hardly leave 170. The prior's 0.01 is a precision."""
    return in_order_of_means(unordered_draws(x, K, alpha, 1 / PRIOR_PRECISION, n, rng))


@sample_bayes_mixture.slip
def means_sorted_alone(x: Array, K: int, alpha: float, n: int, rng: np.random.Generator) -> Array:
    """You sort the means and leave pi and sigma behind. A component moves as a whole."""
    draws = unordered_draws(x, K, alpha, PRIOR_PRECISION, n, rng)
    draws[:, K : 2 * K].sort()
    return draws


@mixture_posterior_predictive.solution
def predictive(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    return float(np.sum(pi * np.exp(log_univariate(x_new, mu, sigma**2))) / len(pi))


@mixture_posterior_predictive.slip
def components_unscaled(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    """Your density has total mass K. Each component must be scaled by its share."""
    return predictive(x_new, np.ones_like(pi), mu, sigma)


@mixture_posterior_predictive.slip
def parameters_averaged(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    """You average the draws and then take one density. That loses the posterior's uncertainty."""
    return predictive(x_new, *(rows.mean(axis=0, keepdims=True) for rows in (pi, mu, sigma)))
