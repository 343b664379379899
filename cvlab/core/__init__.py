"""The subject as the lessons define it. Read it in this order:

1. `splits`: hold-out, K-fold and the other ways to divide the rows.
2. `linear`, `polynomial`, `stump` and `neighbours`: the models. `model` holds what they share.
3. `validation`: the cross-validation loop, with its `losses` and `results`.
4. `descent`: gradient descent.

A first reading can skip the rest. `dealing` helps the splits, `stopping` helps descent, and `progress` shows a bar.
`checks` refuses bad input before the work starts, and `rounding` keeps the digits that hard data would lose.
"""
