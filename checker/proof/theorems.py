"""The textbook theorems that a derivation may cite without proof."""

GAUSSIAN_MOMENTS = "the mass, mean and covariance of a Gaussian"

THEOREMS = (
    GAUSSIAN_MOMENTS,
    "the spectral theorem",
    "Jensen's inequality",
    "the Karush–Kuhn–Tucker conditions",
    "the soundness of d-separation",
)
