"""The book's Table 8.2, a distribution p[a, b, c] over three binary variables."""

import numpy as np

BOOK_TABLE = np.reshape([0.192, 0.144, 0.048, 0.216, 0.192, 0.064, 0.048, 0.096], (2, 2, 2))
