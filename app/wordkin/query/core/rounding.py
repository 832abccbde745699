"""float32 values as they should be read: 0.1, and not 0.10000000149."""

import numpy as np

from wordkin.arrays import Array

COSINE_DECIMALS = 6


def significant(values: Array, digits: int = 7) -> Array:
    """Finite values, rounded to so many digits. Whole digits are all kept."""
    wide = values.astype(np.float64)
    magnitudes = np.ceil(np.log10(np.abs(wide), out=np.zeros_like(wide), where=wide != 0))
    scales = 10.0 ** np.clip(digits - magnitudes, 0, 60)
    return np.asarray(np.rint(wide * scales) / scales + 0.0)


def cosines(values: Array) -> Array:
    """Their rounding error is absolute, and may carry one past 1."""
    return np.asarray(np.clip(values, -1, 1).astype(np.float64).round(COSINE_DECIMALS) + 0.0)


def lossless(values: Array) -> list[float]:
    """Short decimals that read back as exactly these float32 values."""
    narrow = values.astype(np.float32)
    shown = significant(narrow)
    for digits in (8, 9):
        lossy = np.flatnonzero(shown.astype(np.float32) != narrow)
        shown[lossy] = significant(narrow[lossy], digits)
    listed: list[float] = shown.tolist()
    return listed
