"""How far a mean can be trusted."""

import math
import statistics
from collections.abc import Sequence


def margin(values: Sequence[float]) -> float:
    """Half of the 95% interval of their mean."""
    return 1.96 * statistics.stdev(values) / math.sqrt(len(values))
