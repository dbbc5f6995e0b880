"""Pictures of a mistake, as plain data. `checker.reports.pictures` draws them.

Each function here returns None where its picture would not help.
"""

from checker.numeric.pictures.charts import heat_map, plot, series
from checker.numeric.pictures.densities import betas, densities, gammas, gaussians
from checker.numeric.pictures.graphs import graph_of
from checker.numeric.pictures.kinds import Picture, Sketch
from checker.numeric.pictures.objectives import fall_in_one_step, trace
from checker.numeric.pictures.spectra import eigenvalues

__all__ = [
    "Picture",
    "Sketch",
    "betas",
    "densities",
    "eigenvalues",
    "fall_in_one_step",
    "gammas",
    "gaussians",
    "graph_of",
    "heat_map",
    "plot",
    "series",
    "trace",
]
