"""Find out which features only repeat others.

Weight in pounds and in kilograms is one feature twice, but rounding makes the two columns differ slightly, and
least squares would fit that difference with enormous slopes. A feature in tiny units can be smaller still, and
yet be real. So each column is judged against its own rounding error.
"""

import numpy as np

from ..checks.inputs import Array
from ..progress import progress
from .centring import lengths


def informative_directions(X: Array, rounding_errors: Array, highest_rank: int) -> Array:
    """Orthonormal columns that span the rows of X, leaving out what is only rounding error.

    Gram and Schmidt's method: take the longest column, subtract from every column its projection on that one,
    and repeat. When no more than rounding error is left of a column, it repeats the ones taken so far.
    """
    p = X.shape[1]
    remainders = X.copy()
    taken = []
    projections = []
    for _ in progress(range(min(p, highest_rank)), "column"):
        length = lengths(remainders)
        used_up = length <= rounding_errors
        if used_up.all():
            break
        remainders[:, used_up] = 0
        longest = int(np.argmax(length * ~used_up))
        unit = remainders[:, longest] / length[longest]
        projection = unit @ remainders
        remainders -= np.outer(unit, projection)
        # Subtracting a multiple of the longest column also passes on that multiple of its error.
        rounding_errors = np.hypot(rounding_errors, projection * (rounding_errors[longest] / length[longest]))
        taken.append(longest)
        projections.append(projection)
    if len(taken) == p:
        return np.eye(p)

    # The projections span the same directions as the rows. QR keeps their small entries if the large come first.
    order = [*taken, *np.setdiff1d(range(p), taken)]
    spanning = np.reshape(projections, (len(taken), p)).T
    directions = np.empty_like(spanning)
    directions[order] = np.linalg.qr(spanning[order]).Q
    return directions
