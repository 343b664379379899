"""Every round of votes, kept in a SQLite file so that a restart loses none."""

import csv
import hashlib
import io
import json
import sqlite3
from datetime import datetime
from pathlib import Path
from time import time
from typing import Any

SAME_LECTURE = 12 * 3600  # seconds. An older round belongs to another class, and shows only in the CSV
TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA user_version = 1;
CREATE TABLE IF NOT EXISTS rounds (
    id INTEGER PRIMARY KEY, poll TEXT, number INTEGER, began REAL,
    is_final INTEGER DEFAULT 0, is_cleared INTEGER DEFAULT 0
);
CREATE TABLE IF NOT EXISTS votes (round INTEGER, voter TEXT, choice INTEGER, PRIMARY KEY (round, voter)) WITHOUT ROWID;
"""

Json = dict[str, Any]


def _as_text(cell: str) -> str:
    """A spreadsheet would take some text for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _stored(poll: Json) -> str:
    """Feedback is left out, so that rewording it does not make another poll."""
    options = [[option["letter"], option["text"]] for option in poll["options"]]
    return json.dumps([poll["question"], options, poll["answer"]])


def _anonymous(round_id: int, voter: str) -> str:
    """A browser has another name in each round, so the file cannot link its answers."""
    return hashlib.sha256(f"{round_id} {voter}".encode()).hexdigest()[:20]


class Tallies:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._database = sqlite3.connect(path, isolation_level=None)
            self._database.executescript(TABLES)
        except sqlite3.Error as error:
            raise ValueError(f"The votes cannot be kept in {path}: {error}. Name another file with --votes.") from None

    def _column(self, query: str, *values: Any) -> list[Any]:
        return [row[0] for row in self._database.execute(query, values)]

    def rounds(self, poll: Json) -> list[int]:
        """This lecture's rounds of the poll, in order."""
        query = "SELECT id FROM rounds WHERE poll = ? AND began > ? AND NOT is_cleared ORDER BY id"
        return self._column(query, _stored(poll), time() - SAME_LECTURE)

    def begin_round(self, poll: Json) -> None:
        values = _stored(poll), len(self.rounds(poll)) + 1, time()
        self._database.execute("INSERT INTO rounds (poll, number, began) VALUES (?, ?, ?)", values)

    def clear(self, poll: Json) -> None:
        self._database.execute("UPDATE rounds SET is_cleared = 1 WHERE poll = ?", [_stored(poll)])

    def make_final(self, round_id: int) -> None:
        self._database.execute("UPDATE rounds SET is_final = 1 WHERE id = ?", [round_id])

    def is_final(self, round_id: int) -> bool:
        return any(self._column("SELECT is_final FROM rounds WHERE id = ?", round_id))

    def vote(self, round_id: int, voter: str, choice: int) -> None:
        self._database.execute("REPLACE INTO votes VALUES (?, ?, ?)", [round_id, _anonymous(round_id, voter), choice])

    def choice_of(self, round_id: int, voter: str) -> int | None:
        query = "SELECT choice FROM votes WHERE round = ? AND voter = ?"
        return next(iter(self._column(query, round_id, _anonymous(round_id, voter))), None)

    def voters(self, round_id: int) -> int:
        return self._column("SELECT count(*) FROM votes WHERE round = ?", round_id)[0]

    def counts(self, round_id: int, options: int) -> list[int]:
        choices = self._column("SELECT choice FROM votes WHERE round = ?", round_id)
        return [choices.count(option) for option in range(options)]

    def as_csv(self) -> bytes:
        """One line for each option, in every round that had a vote."""
        file = io.StringIO()
        writer = csv.writer(file)
        writer.writerow(["began", "question", "round", "letter", "option", "is_right", "votes"])
        query = "SELECT id, poll, number, began FROM rounds WHERE id IN (SELECT round FROM votes) ORDER BY id"
        for round_id, poll, number, began in self._database.execute(query).fetchall():
            question, options, answer = json.loads(poll)
            when = datetime.fromtimestamp(began).isoformat(" ", "seconds")
            for place, ((letter, text), count) in enumerate(zip(options, self.counts(round_id, len(options)))):
                writer.writerow([when, _as_text(question), number, letter, _as_text(text), place == answer, count])
        return file.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles λ
