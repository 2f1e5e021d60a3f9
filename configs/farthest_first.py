"""The algorithm that gate.yaml audits: farthest-first traversal, started from the farthest pair."""

import numpy as np


def cluster(distances: np.ndarray, k: int) -> np.ndarray:
    centres = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(centres) < k:
        centres.append(distances[centres].min(axis=0).argmax())
    return distances[centres].argmin(axis=0)
