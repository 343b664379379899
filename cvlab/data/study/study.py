"""A table that has been looked over: its features, target and loss, and the way that its rows must be split."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.checks.inputs import Array
from ...core.splits import Pair, kfold
from ..reading import columns
from ..reading.dataset import drop_gaps
from ..reading.table import Table, as_names
from . import copies, giveaways, groups, target, times
from .features import usual_features
from .likeness import as_codes
from .questions import Question, in_terms_of_settings

FEWEST_ROWS = 15
FEWEST_GROUPS = 4
FEWEST_RARE = 5
# With fewer than these, a quarter of the table is too small a test set.
ENOUGH_CASES = 150
ENOUGH_RARE = 40


def _quoted(names: Sequence[str]) -> str:
    more = f" and {len(names) - 12:,} more" if len(names) > 12 else ""
    return ", ".join(map(repr, names[:12])) + more


class Study:
    """A table of your own, made ready for lesson 10. docs/own-data.md lists its attributes and its checks.

    Making one never fails. If the table cannot be used, each use of the study raises the `Question` instead, so
    no later cell can go on with an earlier table.
    """

    def __init__(
        self,
        file: Any,
        target: str,
        features: Sequence[str] | None = None,
        group: str | Sequence[str] | bool | None = None,
        time: str | bool | None = None,
        kind: str | None = None,
        as_text: Sequence[str] = (),
        sheet: str | int | None = None,
        decimal: str | None = None,
        encoding: str | None = None,
    ) -> None:
        try:
            table = Table(file, target, as_text=as_text or (), sheet=sheet, decimal=decimal, encoding=encoding)
            self._look_over(table, features, group, time, kind)
        except (ValueError, OSError) as error:
            vars(self).clear()
            self._question = in_terms_of_settings(str(error))

    def __getattr__(self, name: str) -> Any:
        if "_question" in vars(self) and not name.startswith(("__", "_repr", "_ipython")):
            raise Question(self._question)
        raise AttributeError(f"A study has no attribute {name!r}.")

    def _look_over(self, table: Table, features: Sequence[str] | None, group: Any, time: Any, kind: str | None) -> None:
        grouping = [table.find(name) for name in as_names(group)] if group and group is not True else []
        timing = [table.find(name) for name in as_names(time)[:1]] if time and time is not True else []
        listed = [] if features is None else columns.listed_features(table, as_names(features))
        taken = [table.target, *grouping, *timing]
        if group and time:
            raise Question("Will new cases come from other groups, or from later on? Set GROUP or TIME, not both.")
        table.refuse_formulas(range(len(table.names)) if features is None else [*listed, *taken])
        for j in grouping:
            if table.gaps(j).mean() > 0.3:
                raise Question(
                    f"{table.names[j]!r} is empty in {table.gaps(j).sum()} rows. Can you fill it in on every row?"
                )
        target.keep_na_among_codes(table)
        rows_in_file = len(table.rows)
        drop_gaps(table, taken, allowed=True)
        self.rows_left_out = rows_in_file - len(table.rows)
        if len(table.rows) < FEWEST_ROWS:
            raise Question(f"{table.file} has only {len(table.rows)} usable rows. We need {FEWEST_ROWS} or more.")
        chosen = usual_features(table, taken) if features is None else listed
        table.settle_decimal_mark(filter(table.is_numeric, [*chosen, table.target]))

        self.file = table.file
        self.target = table.names[table.target]
        self.rows = np.array(table.rows)
        self.y = target.read_target(table, kind)
        self.has_labels = self.y.dtype.kind == "U"
        self.loss_name = target.loss_name(self.y)
        self.is_balanced = self.loss_name == "balanced error rate"
        self._weights = dict(zip(self.y.tolist(), target.balancing_weights(self.y))) if self.is_balanced else {}
        numbered_y = as_codes(self.y) if self.has_labels else self.y

        self._find_groups(table, numbered_y, grouping, listed, group, may_ask=not time)
        self.times = None
        self.time_name = table.names[timing[0]] if timing else None
        if time:
            self.times = times.given_times(table, timing[0]) if timing else np.arange(len(self.y))
        elif time is None and not group:
            times.ask_about_time(table, numbered_y)
        self._check_size()
        self._make_features(table, numbered_y, chosen, were_listed=features is not None)
        self._test_splits = self._set_aside()
        self.notes = [in_terms_of_settings(note) for note in table.notes]

    def _find_groups(
        self, table: Table, y: Array, grouping: list[int], listed: list[int], group: Any, may_ask: bool
    ) -> None:
        found = {}  # pairs of rows, by the reason that they belong together
        if grouping:
            name = _quoted([table.names[j] for j in grouping])
            found[f"rows with the same {name}"] = groups.as_pairs(groups.given_groups(table, grouping))
        if group is None:
            for j, codes in groups.unnamed_groups(table, y, listed, may_ask).items():
                found[f"rows with the same {table.names[j]!r}"] = groups.as_pairs(codes)
        repeated = copies.copies(table, y)
        if repeated is not None:
            found["copies of a row"] = groups.as_pairs(repeated)
        are_mostly_copies = repeated is not None and repeated.max() < 0.6 * len(y)
        if group is True or (group is None and may_ask and not are_mostly_copies):
            twins = copies.twins(table, y)
            if twins is not None and group is None:
                groups.ask_about_twins(table, twins)
            elif twins is not None:
                found["nearly identical rows"] = twins
        self.kept_together = list(found)
        self.groups = groups.joined(np.vstack(list(found.values())), len(y)) if found else None

    def _check_size(self) -> None:
        cases = np.arange(len(self.y)) if self.groups is None else self.groups
        count = len(np.unique(cases))
        if count < FEWEST_GROUPS:
            together = " and ".join(self.kept_together)
            raise Question(f"With {together} kept together there are only {count} groups. We need {FEWEST_GROUPS}.")
        if self.times is not None and self.times.max() < 7:
            raise Question(f"{self.time_name!r} has only {self.times.max() + 1} different values. TIME needs 8.")
        self.is_small = count < ENOUGH_CASES
        if self.is_balanced:
            rarest, label = min((len(np.unique(cases[self.y == label])), label) for label in self._weights)
            self.is_small |= rarest < ENOUGH_RARE
            if rarest < FEWEST_RARE:
                raise Question(
                    f"{self.target!r} is {label!r} in only {rarest} separate cases, too few both to learn and to test "
                    f"on. Can you find {FEWEST_RARE} or more, or merge it with another label?"
                )

    def _make_features(self, table: Table, y: Array, chosen: list[int], were_listed: bool) -> None:
        if not chosen:
            raise Question(" ".join([*table.notes, "That leaves no feature. List the ones to use in FEATURES."]))
        numeric = list(filter(table.is_numeric, chosen))
        for j in [] if were_listed else numeric:
            target.ask_about_gap_code(table, j)
        values = {j: table.numbers(j) if table.is_numeric(j) else as_codes(table.texts(j)) * 1.0 for j in chosen}
        unexplained = giveaways.unexplained(values, numeric, y)
        exact = [j for j in chosen if unexplained[j] < giveaways.EXACT]
        if exact and not were_listed and len(exact) < len(chosen):
            chosen = [j for j in chosen if j not in exact]
            self.left_out_giveaways = [table.names[j] for j in exact]
            table.notes.append(
                f"Left out {_quoted(self.left_out_giveaways)}, from which {self.target!r} can be worked out exactly. "
                "If you would really know that before the target, list it in FEATURES."
            )
        else:
            self.left_out_giveaways = []
        suspects = [j for j in chosen if unexplained[j] < giveaways.SUSPICIOUS]
        self.suspects = [table.names[j] for j in suspects]
        if suspects:
            table.notes.append(
                f"{self.target!r} can be predicted almost perfectly from {_quoted(self.suspects)}. "
                "Would you really know that before the target?"
            )

        made = [
            (j, column)
            for j in chosen
            for column in columns.as_features(table, j, allow_units=not were_listed).values()
        ]
        used = {*chosen, table.target}
        self.unused = [name for j, name in enumerate(table.names) if name and j not in used]
        self.features = [table.names[j] for j in chosen]
        self.X = np.column_stack([column for _, column in made])
        self.is_suspect = np.array([j in suspects for j, _ in made])
        if gaps := np.isnan(self.X).sum():
            table.notes.append(f"Missing values: {gaps:,}. Each is filled with its column's mean in the training rows.")

    def loss(self, y: Array, predictions: Array) -> Array:
        """Each row's loss. For the balanced error rate, a mistake costs more the rarer the true label is."""
        if not self.has_labels:
            return (y - predictions) ** 2
        costs = np.array([self._weights[label] for label in y.tolist()]) if self.is_balanced else 1.0
        return (y != predictions) * costs

    def folds(self, rows: Array, K: int) -> list[Pair]:
        """K (train, validation) pairs from these rows, or fewer if there are too few groups or times."""
        if self.times is not None:
            return self._forward(rows, self.times[rows], np.linspace(0, 1, K + 2)[1:])
        group = None if self.groups is None else self.groups[rows]
        K = min(K, len(rows) if group is None else len(np.unique(group)))
        splits = kfold(len(rows), K, stratify=self.y[rows] if self.has_labels else None, groups=group)
        return [(rows[train], rows[validation]) for train, validation in splits]

    def _forward(self, rows: Array, times: Array, fractions: Array) -> list[Pair]:
        """Each stretch of time between two of these fractions of the rows, predicted from all before it."""
        starts = np.quantile(times, fractions[:-1], method="higher").clip(min=np.unique(times)[1])
        edges = [*np.unique(starts), np.inf]
        splits = []
        for start, end in zip(edges, edges[1:]):
            train = rows[times < start]
            validation = rows[(start <= times) & (times < end)]
            if self.groups is not None:  # a copy of an earlier row is no test
                validation = validation[~np.isin(self.groups[validation], self.groups[train])]
            if len(validation):
                splits.append((train, validation))
        if not splits:
            raise Question("The later rows only repeat earlier ones, so nothing is left to test on. Is TIME right?")
        return splits

    def test_splits(self) -> list[Pair]:
        """(development, test) pairs. One, that tests on a quarter of the rows, or on a small table the outer folds."""
        return self._test_splits

    def _set_aside(self) -> list[Pair]:
        rows = np.arange(len(self.y))
        if self.is_small:
            return self.folds(rows, 5 if self.times is None else 3)
        if self.times is not None:
            return self._forward(rows, self.times, np.array([0.75, 1]))
        return [min(self.folds(rows, 4), key=lambda split: abs(len(split[1]) - len(rows) / 4))]

    @property
    def development_rows(self) -> Array:
        """The rows on which the final model is chosen. Nested CV holds none back for good."""
        return np.arange(len(self.y)) if self.is_small else self.test_splits()[0][0]

    @property
    def fewest_training_rows(self) -> int:
        """The size of the smallest training set that CV with 2 to 10 folds will meet."""
        row_sets = [self.development_rows, *(development for development, _ in self.test_splits())]
        return min(len(train) for rows in row_sets for K in (2, 3, 5, 10) for train, _ in self.folds(rows, K))

    @property
    def method(self) -> str:
        """How the rows are split, and why."""
        sentences = []
        if self.times is not None:
            order = f"in order of {self.time_name!r}" if self.time_name else "in the file's order"
            sentences.append(f"The rows are a series, {order}, so every fit predicts only later rows.")
        else:
            proportions = ", keeping the labels' proportions" if self.has_labels else ""
            sentences.append(f"The rows are split at random{proportions}.")
        if self.groups is not None:
            together = " and ".join(self.kept_together)
            sentences.append(f"As they are not separate cases, {together} are never on both sides of a split.")
        if self.is_small:
            sentences.append("There are too few cases to spare a test set, so the assessment is by nested CV.")
        else:
            which = "A quarter" if self.times is None else "The latest quarter"
            sentences.append(f"{which} of the rows is held out as the test set.")
        if self.is_balanced:
            sentences.append("Most rows have one label, so the loss gives each label the same weight.")
        return " ".join(sentences)

    @property
    def description(self) -> str:
        """The file, the rows and groups, the target and the features."""
        in_groups = "" if self.groups is None else f" in {self.groups.max() + 1:,} groups"
        without = (
            f", not counting {self.rows_left_out:,} with a missing target, group or time" if self.rows_left_out else ""
        )
        unused = f", and not from {_quoted(self.unused)}" if self.unused else ""
        return (
            f"{self.file} has {len(self.y):,} rows{in_groups}{without}. "
            f"We predict {self.target!r} from {_quoted(self.features)}{unused}."
        )

    def __str__(self) -> str:
        return "\n".join([self.description, f"The loss is the {self.loss_name}. {self.method}", *self.notes])

    __repr__ = __str__
