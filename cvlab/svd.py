"""A singular value decomposition that is quick on easy data and keeps its digits on hard data.

A plain SVD is accurate relative to the largest column, so a feature in small units drowns beside one in
large units. Here the rank is decided on columns of equal length, and the units are put back afterwards.
"""

from functools import reduce

import numpy as np

from .inputs import Array

# U and Vt come as lists of factors. A fit needs only their products with vectors, which is far less work.
Factors = tuple[list[Array], Array, list[Array]]
EPS = np.finfo(float).eps


def lengths(X: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->j", X, X))


def svd(X: Array, offset: Array, max_rank: int) -> Factors:
    """U, s, Vt with X = U @ diag(s) @ Vt, without the directions that are only rounding error.

    `offset` is what centring took off each column: the larger it is, the fewer digits the column has left.
    """
    n, p = X.shape
    tall, large = p <= max_rank, n * p * min(n, p) > 1e6
    # Squaring loses digits. Small problems can afford to keep 12; large ones settle for 10, or 9 if wide.
    limit = 1e-4 if not large else 1e-6 if tall else 1e-7
    gram = X.T @ X if tall else X @ X.T
    if not tall and (found := _roots(gram, max_rank, limit)):
        s, U = found
        return [U], s, [(U / s).T, X]

    size = np.sqrt(gram.diagonal()) if tall else lengths(X)
    if not size.all() or not p:
        if not (live := size > 0).any():
            return [np.empty((n, 0))], np.empty(0), [np.empty((0, p))]
        left, s, right = svd(X[:, live], offset[live], max_rank)
        Vt = np.zeros((len(s), p))
        Vt[:, live] = reduce(np.matmul, right)
        return left, s, [Vt]
    spread = size.max() / size.min()
    if tall and spread < 30 and (found := _roots(gram, p, limit)):
        s, V = found
        return [X, V / s], s, [V.T]

    left, s, Vt = _equalised(X, size, gram / size / size[:, None] if tall else None, limit, large)
    noise = EPS * (8 * max(n, p) ** 0.5 * s[0] + np.minimum(np.abs(offset) * n**0.5 / size, 1e9))
    keep = (s > np.abs(Vt) @ noise).nonzero()[0][:max_rank]
    s, small = s[keep], s[keep, None] * Vt[keep]
    if spread < 30 or (len(s) == p and spread * s[0] < 1e6 * s[-1]):
        W, s, Vt = np.linalg.svd(small * size, full_matrices=False)
    else:
        W, s, Vt = _graded(small, size, noise)
    return [left[0], left[1][:, keep] @ W], s, [Vt]


def _roots(gram: Array, rank: int, limit: float) -> tuple[Array, Array] | None:
    """Singular values and vectors from XᵀX or XXᵀ, unless its eigenvalues span more than `limit`."""
    squares, V = np.linalg.eigh(gram)
    squares, V = squares[::-1][:rank], V[:, ::-1][:, :rank]
    return (np.sqrt(squares), V) if rank and squares[-1] > limit * squares[0] else None


def _equalised(
    X: Array, size: Array, gram: Array | None, limit: float, large: bool
) -> tuple[list[Array], Array, Array]:
    """The SVD of X / size, whose Gram matrix is `gram`, by the quickest of three routes that is accurate."""
    if gram is not None and (found := _roots(gram, len(size), limit)):
        s, V = found
        return [X, V / s / size[:, None]], s, V.T
    if gram is not None and large:  # rotate the columns to be nearly orthogonal, and try again
        V = np.linalg.eigh(gram)[1]
        rotated = X @ (V / size[:, None])
        gram = rotated.T @ rotated
        norms = np.sqrt(gram.diagonal())
        live = norms > 4 * EPS * norms.max()
        unit = np.eye(len(size))[:, live] / norms[live]
        if found := _roots(unit.T @ gram @ unit, live.sum(), 1e-4):
            s, turn = found
            W, values, Vt = np.linalg.svd((turn * s).T @ (V * norms)[:, live].T, full_matrices=False)
            return [rotated, unit @ (turn / s) @ W], values, Vt
    U, s, Vt = np.linalg.svd(X / size, full_matrices=False)
    return [U, np.eye(len(s))], s, Vt


def _graded(small: Array, size: Array, noise: Array) -> tuple[Array, Array, Array]:
    """The SVD of small * size, with each singular value right to its own last digits (Jacobi's method)."""
    from scipy.linalg.lapack import dgejsv

    deficient = len(small) < len(size)
    Q, small = _staircase(small, size, noise) if deficient else (np.eye(len(small)), small)
    M = small * size
    s, V, W, work, _, failed = dgejsv(M.T, joba=2, jobr=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The SVD did not converge. Put the features on similar scales.")
    s = s * (work[0] / work[1])
    # A small direction may keep a trace of a null one or a large one, too faint to see until X multiplies it.
    if deficient:
        rows = M.T / lengths(M.T)
        V = rows @ np.linalg.lstsq(rows, V)[0]
    V -= V @ (np.triu(W.T @ (M @ V), 1) / s[:, None])
    return Q @ W, s, V.T


def _staircase(small: Array, size: Array, noise: Array) -> tuple[Array, Array]:
    """Q and R with small = Q @ R, large units first, where a dependent column ends in exact zeros.

    Otherwise the rounding error in a repeated large column would pass for a small feature.
    """
    rest, basis, rows = small.copy(), list[Array](), []
    for _ in small:
        left = lengths(rest)
        spent = left <= noise + 1e-12  # the SVD that made `small` has added error of its own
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
