"""Principal components of points, and principal coordinates of distances."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats


@dataclass(frozen=True, eq=False)
class Projection:
    """Only the components with any variance. Principal coordinates have no loadings."""

    scores: Floats
    variances: Floats
    loadings: Floats | None = None

    @property
    def shares(self) -> Floats:
        return self.variances / self.variances.sum()

    @property
    def whitened(self) -> Floats:
        return self.scores / np.sqrt(self.variances)


def principal_components(points: Floats) -> Projection:
    centred = points - points.mean(axis=0)
    _, singular, axes = np.linalg.svd(centred, full_matrices=False)
    real = singular > max(points.shape) * np.finfo(float).eps * np.linalg.norm(points)
    loadings = _largest_positive(axes[real].T)
    return Projection(centred @ loadings, singular[real] ** 2 / max(len(points) - 1, 1), loadings)


def principal_coordinates(matrix: Floats) -> Projection:
    products = -0.5 * matrix**2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(products)
    real = np.flatnonzero(values > 1e-10 * values[-1])[::-1]
    return Projection(_largest_positive(vectors[:, real]) * np.sqrt(values[real]), values[real] / (len(matrix) - 1))


def _largest_positive(vectors: Floats) -> Floats:
    """A component's sign is arbitrary: fix it, so that the picture is the same on every machine."""
    return vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])
