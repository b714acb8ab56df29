"""Names for the kinds of array that every stage passes on."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
