"""Each error names the value at fault."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

import cvlab
from cvlab import KNN, Ridge, cross_validate, kfold

x = np.arange(10.0)
gap = np.where(x == 7, np.nan, x)
frame = pd.DataFrame({"a": x, "b": x**2})

CASES = {
    "K = 11 .* n = 10. Use K ≤ 10": lambda: kfold(10, 11),
    "K = 1, but": lambda: kfold(10, 1),
    "K = 2.5, but": lambda: kfold(10, 2.5),
    "K = 3 .* there are 2": lambda: kfold(10, 3, groups=x > 4),
    "stratify has 9 entries but n = 10": lambda: kfold(10, 2, stratify=x[1:]),
    "alpha = 1, but": lambda: cvlab.holdout(10, 1),
    "alpha = nan": lambda: cvlab.subsample(10, np.nan),
    "alpha = 0.99 leaves none": lambda: cvlab.holdout(10, 0.99),
    "fractions = .* add up to 1": lambda: cvlab.three_way(10, (0.5, 0.5, 0.5)),
    "K = 10 forward": lambda: cvlab.forward_chain(10, 10),
    "lam = -1": lambda: Ridge(-1),
    "lam = -2": lambda: cvlab.ridge_curve(x, x, [1, -2], kfold(10, 2)),
    "X, row 7 is NaN": lambda: cvlab.ridge_curve(gap, x, [1], kfold(10, 2)),
    "y, row 7 is NaN": lambda: cvlab.tune(Ridge, [1], x, gap, kfold(10, 2)),
    "X, row 7, column 0 is NaN": lambda: cross_validate(LinearRegression(), gap, x, kfold(10, 2)),
    "X, row 7, column 'b' is NaN": lambda: Ridge(1).fit(frame.assign(b=gap), x),
    "X, row 1 is inf": lambda: Ridge(1).fit([0, np.inf], [0, 1]),
    "X, row 1, column 0 is 'n/a'": lambda: Ridge(1).fit([[0], ["n/a"]], [0, 1]),
    "y, row 1 is missing": lambda: KNN(1).fit([0, 1], ["a", np.nan]),
    "y, row 0 is missing": lambda: KNN(1).fit([0, 1], pd.Series([None, "a"], dtype="string")),
    "X has 10 rows but y has 9": lambda: cross_validate(Ridge(1), x, x[1:], kfold(9, 2)),
    "made for n = 8, but X has 10": lambda: cross_validate(Ridge(1), x, x, cvlab.leave_one_out(8)),
    "uses row 11": lambda: cross_validate(Ridge(1), x, x, list(kfold(12, 2, shuffle=False))),
    "splits is empty": lambda: cross_validate(Ridge(1), x, x, iter([])),
    "Split 0 is not a": lambda: cross_validate(Ridge(1), x, x, kfold(10, 2)[0]),
    "holds bool": lambda: cross_validate(Ridge(1), x, x, [(x < 5, x >= 5)]),
    "a mask of 0s and 1s": lambda: cross_validate(Ridge(1), x, x, [((x < 5) * 1, (x >= 5) * 1)]),
    "Split 0 holds a mask": lambda: cross_validate(Ridge(1), x, x, [((x < 5) * 1, [7, 8])]),
    "overlap: 3 of them": lambda: cross_validate(KNN(1), x, x > 4, [(range(10), range(3))]),
    "overlap: 1 of them, such as row 5": lambda: cross_validate(LinearRegression(), x, x, [(range(6), range(5, 10))]),
    "shuffle=False would give the same": lambda: kfold(10, 2, repeats=2, shuffle=False),
    "no parameter 'alpha'": lambda: Ridge(1).set_params(alpha=2),
    r"its \.split": lambda: cross_validate(Ridge(1), x, x, KFold()),
    "is not a model": lambda: cross_validate(Ridge, x, x, kfold(10, 2)),
    "one loss per row": lambda: cross_validate(Ridge(1), x, x, kfold(10, 2), loss=lambda y, guess: 0),
    "k = 10 .* there are 9": lambda: cross_validate(KNN(10), x, x, cvlab.leave_one_out(10)),
    "not fitted": lambda: Ridge(1).predict(x),
    "fitted on 2": lambda: Ridge(1).fit(frame, x).predict([1, 2]),
    "in that order": lambda: Ridge(1).fit(frame, x).predict(frame[["b", "a"]]),
    "one feature": lambda: cvlab.Polynomial(2).fit(frame, x),
    "step = 0": lambda: cvlab.gradient_descent(x, x, 0),
    "momentum = 1": lambda: cvlab.gradient_descent(x, x, 1, momentum=1),
    "holds datetime64": lambda: Ridge(1).fit(np.array(["2020-01-01", "NaT"], "M8[D]"), [0, 1]),
    "Subtract an offset": lambda: Ridge(1).fit(17 * 10**17 + np.arange(2), [0, 1]),
    "mixes text and numbers": lambda: KNN(1).fit([0, 1], [1, "a"]),
    "loss is 'mae'": lambda: cross_validate(Ridge(1), x, x, kfold(10, 2), loss="mae"),
    "values is 1": lambda: cvlab.tune(Ridge, 1, x, x, kfold(10, 2)),
    "no feature 'power'": lambda: cvlab.datasets.auto(["power"]),
}


@pytest.mark.parametrize("message", CASES)
def test_message(message):
    with pytest.raises((ValueError, TypeError), match=message):
        CASES[message]()
