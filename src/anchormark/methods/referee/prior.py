"""What markers tend to reward, before any mark is seen. `benchmarks.rebuild_prior` fits it."""

import json
from functools import cache
from pathlib import Path

PRIOR_FILE = Path(__file__).with_name("prior.json")


@cache
def prior_coefficients() -> dict[str, list[float]]:
    """For each surface measurement: its weight overall, and among essays of equal length."""
    coefficients: dict[str, list[float]] = json.loads(PRIOR_FILE.read_bytes())["coefficients"]
    return coefficients
