"""A singular value decomposition that is quick on easy data and keeps its digits on hard data.

A plain SVD is accurate relative to the largest column, so a feature in small units drowns beside one in
large units. Here the rank is decided on columns of equal length, and the units are put back afterwards.
"""

import numpy as np

from .inputs import Array

Factors = tuple[Array, Array, Array]
EPS = np.finfo(float).eps


def lengths(X: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", X, X))


def svd(X: Array, offset: Array, max_rank: int) -> Factors:
    """U, s, Vt with X = U @ diag(s) @ Vt, without the directions that are only rounding error.

    `offset` is what centring took off each column: the larger it is, the fewer digits the column has left.
    """
    size = lengths(X)
    if not size.all() or not size.size:
        live = size > 0
        if not live.any():
            return np.empty((len(X), 0)), np.empty(0), np.empty((0, len(size)))
        U, s, live_Vt = svd(X[:, live], offset[live], max_rank)
        Vt = np.zeros((len(s), len(size)))
        Vt[:, live] = live_Vt
        return U, s, Vt

    spread, rank = size.max() / size.min(), min(max_rank, len(size))
    if (spread < 30 or rank < len(size)) and (factors := _by_gram(X, rank)):
        return factors

    B = X / size
    U, s, Vt = _by_gram(B, rank) or _by_rotation(B) or np.linalg.svd(B, full_matrices=False)
    noise = EPS * (8 * max(X.shape) ** 0.5 * s[0] + np.minimum(np.abs(offset) * len(X) ** 0.5 / size, 1e9))
    keep = (s > np.abs(Vt) @ noise).nonzero()[0][:rank]
    U, s, small = U[:, keep], s[keep], s[keep, None] * Vt[keep]
    if spread < 30 or (len(s) == len(size) and spread * s[0] < 1e5 * s[-1]):
        W, s, Vt = np.linalg.svd(small * size, full_matrices=False)
    else:
        W, s, Vt = _graded(small, size, noise)
    return U @ W, s, Vt


def _by_gram(X: Array, rank: int) -> Factors | None:
    """Through the smaller of XᵀX and XXᵀ, if that keeps twelve digits."""
    tall = X.shape[1] <= rank
    squares, V = np.linalg.eigh(X.T @ X if tall else X @ X.T)
    squares, V = squares[::-1][:rank], V[:, ::-1][:, :rank]
    if not squares[-1] > 1e-4 * squares[0]:
        return None
    s = np.sqrt(squares)
    return (X @ (V / s), s, V.T) if tall else (V, s, (V / s).T @ X)


def _by_rotation(X: Array) -> Factors | None:
    """For a long table of correlated columns: rotate them to be nearly orthogonal, and try again."""
    n, p = X.shape
    if n < 4 * p or n * p * p < 1e6:
        return None
    V = np.linalg.eigh(X.T @ X)[1]
    rotated = X @ V
    size = lengths(rotated)
    live = size > 4 * EPS * size.max()
    rotated, size, V = rotated[:, live], size[live], V[:, live]
    if not (factors := _by_gram(rotated / size, len(size))):
        return None
    U, s, Vt = factors
    W, s, Vt = np.linalg.svd((s[:, None] * Vt * size) @ V.T, full_matrices=False)
    return U @ W, s, Vt


def _graded(small: Array, size: Array, noise: Array) -> Factors:
    """The SVD of small * size, with each singular value right to its own last digits (Jacobi's method)."""
    from scipy.linalg.lapack import dgejsv

    Q = np.eye(len(small))
    if len(small) < len(size):
        Q, small = _staircase(small, size, noise)
    s, V, W, work, _, failed = dgejsv((small * size).T, joba=2, jobr=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The SVD did not converge. Put the features on similar scales.")
    return Q @ W, s * (work[0] / work[1]), V.T


def _staircase(small: Array, size: Array, noise: Array) -> tuple[Array, Array]:
    """Q and R with small = Q @ R, large units first, where a dependent column ends in exact zeros.

    Otherwise the rounding error in a repeated large column would pass for a small feature.
    """
    rest, basis, rows = small.copy(), [], []
    for _ in small:
        left = lengths(rest)
        spent = left <= noise
        rest[:, spent] = left[spent] = 0
        if spent.all():
            break
        pivot = np.argmax(left * size)
        direction = rest[:, pivot] / left[pivot]
        if basis:
            direction -= (basis @ direction) @ basis
        basis.append(direction / np.linalg.norm(direction))
        rows.append(basis[-1] @ rest)
        rest -= np.outer(basis[-1], rows[-1])
    return np.array(basis).T, np.array(rows)
