"""The type of the NumPy arrays that features and models pass round."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def probability(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
