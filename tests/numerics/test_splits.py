import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cvlab

labels = st.lists(st.integers(0, 3), min_size=8, max_size=60).map(np.array)
seeds = st.integers(0, 99)


def is_partition(parts, n):
    return sorted(np.concatenate(parts)) == list(range(n)) and all(map(len, parts))


@given(labels, st.integers(2, 8), st.booleans(), st.booleans(), seeds)
def test_kfold_deals_rows_and_labels_evenly(y, K, stratified, shuffle, seed):
    splits = cvlab.kfold(len(y), K, stratify=y if stratified else None, shuffle=shuffle, seed=seed)
    folds = [validation for _, validation in splits]
    assert len(splits) == K and is_partition(folds, len(y)) and all(is_partition(s, len(y)) for s in splits)
    assert np.ptp([len(fold) for fold in folds]) <= 1
    if stratified:
        assert np.ptp([np.bincount(y[fold], minlength=4) for fold in folds], axis=0).max() <= 1


@given(labels, st.integers(2, 4), st.booleans(), seeds)
def test_groups_stay_together(y, K, stratified, seed):
    groups = np.r_[0:4, np.random.default_rng(seed).integers(0, 9, len(y) - 4)]
    splits = cvlab.kfold(len(y), K, groups=groups, stratify=y if stratified else None, seed=seed)
    assert is_partition([validation for _, validation in splits], len(y))
    assert not any(set(groups[train]) & set(groups[validation]) for train, validation in splits)


def test_stratified_groups_share_out_a_rare_label():
    groups = np.arange(100) // 5
    y = groups < 5
    assert [y[v].sum() for _, v in cvlab.kfold(100, 5, groups=groups, stratify=y)] == [5] * 5


@given(labels, st.floats(0.05, 0.85), seeds)
def test_stratified_draws_keep_proportions(y, alpha, seed):
    for train, validation in cvlab.subsample(len(y), alpha, repeats=2, stratify=y, seed=seed):
        assert is_partition([train, validation], len(y)) and -1e-9 <= len(validation) - alpha * len(y) < 1
        fair = np.bincount(y, minlength=4) * len(validation) / len(y)
        assert np.abs(np.bincount(y[validation], minlength=4) - fair).max() < 1


@given(labels, seeds)
def test_three_way(y, seed):
    parts = cvlab.three_way(len(y), stratify=y, seed=seed)
    assert is_partition(parts, len(y))
    assert [len(part) for part in parts] == pytest.approx(np.array([0.5, 0.25, 0.25]) * len(y), abs=0.99)


@pytest.mark.parametrize("seed", [0, None])
def test_splits_repeat_and_leave_global_state_alone(seed):
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    for splits in cvlab.subsample(50, seed=seed), cvlab.kfold(50, seed=seed):
        first, second = ([tuple(v) for _, v in splits] for _ in range(2))
        assert first == second and len(set(first)) == 10 and tuple(splits[-1][1]) == first[-1]
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_splits_are_lazy():
    assert cvlab.subsample(10, repeats=10**12)[10**11][1].shape == (1,)


@pytest.mark.parametrize(
    "options", [{}, {"stratify": np.arange(60) % 3}, {"groups": np.sqrt(np.arange(60)).astype(int)}]
)
def test_each_repeat_is_another_kfold(options):
    splits = cvlab.kfold(60, 3, repeats=4, **options)
    folds = [tuple(validation) for _, validation in splits]
    repeats = [folds[start : start + 3] for start in range(0, 12, 3)]
    assert len(splits) == 12 and all(is_partition(repeat, 60) for repeat in repeats)
    assert repeats[0] == [tuple(validation) for _, validation in cvlab.kfold(60, 3, **options)]
    assert len({frozenset(repeat) for repeat in repeats}) == 4
