"""The textbook theorems that a derivation may cite without proof."""

from checker.proof.expectations import LAWS

GAUSSIAN_MOMENTS = "the mass, mean and covariance of a Gaussian"

THEOREMS = (
    GAUSSIAN_MOMENTS,
    *(law.theorem for law in LAWS.values()),
    "the spectral theorem",
    "Jensen's inequality",
    "the Karush–Kuhn–Tucker conditions",
    "the soundness of d-separation",
)
