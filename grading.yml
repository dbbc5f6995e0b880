title: Gaussians, kernels and expectation propagation
exercises:
  mml-6.10: {gaussian_product: 6, gaussian_natural: 2}  # points for each part that is named
  prml-6.7: 4                                           # or points shared among all the parts
  prml-10.36: 5
  prml-10.38: 4
  prml-10.39: 9
limits: {cell_seconds: 10, part_seconds: 3, memory_mb: 2048}
