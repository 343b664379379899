import csv
import hashlib
import re
from collections import Counter
from string import ascii_uppercase

import matplotlib
import numpy as np
import pytest

import cvlab
from cvlab.commands.main import main
from cvlab.data import class_set as dealing
from cvlab.data.class_set import ANSWERS, MOST_PUZZLES, class_set
from cvlab.live.canvas import Canvas
from cvlab.publish import files

from .puzzle_oracle import verdicts

SIZES = range(10, 15)


@pytest.mark.parametrize("points", [10, 12, 14])
def test_puzzles_against_brute_force(points):
    made = [cvlab.puzzle(seed, points) for seed in range(50)]
    for puzzle in made:
        assert len(np.unique(puzzle.X, axis=0)) == points
        for possible, wrong in zip(verdicts(puzzle.X, puzzle.y), (puzzle.stump_wrong, puzzle.neighbour_wrong)):
            assert possible == [{label ^ (i in wrong)} for i, label in enumerate(puzzle.y)]
    assert len({puzzle.X.tobytes() for puzzle in made}) == 50
    assert {np.sign(len(puzzle.stump_wrong) - len(puzzle.neighbour_wrong)) for puzzle in made} == {-1, 1}
    assert (cvlab.puzzle(7, points).X == made[7].X).all()


def test_the_question_picture_does_not_give_the_seed_away(tmp_path, monkeypatch):
    monkeypatch.setattr("cvlab.publish.puzzle.puzzle", lambda _, points, one=cvlab.puzzle: one(0, points))
    for seed in "12":
        main(["puzzle", seed, "--out", str(tmp_path)])
    first, second = (file.read_bytes() for file in tmp_path.glob("*question.png"))
    assert first == second


def test_the_puzzle_key_matches_the_puzzle(tmp_path):
    main(["puzzle", "3", "--out", str(tmp_path)])
    key = (tmp_path / "puzzle-3-10-key.txt").read_text(encoding="utf-8")
    assert f"1-NN: {len(cvlab.puzzle(3).neighbour_wrong)} of 10 wrong" in key and len(list(tmp_path.glob("*.png"))) == 2


def test_notes_in_a_key_are_kept(tmp_path, capsys):
    words = ["puzzle", "3", "--out", str(tmp_path)]
    main(words)
    main(words)
    assert "kept your" not in capsys.readouterr().out
    annotated = [tmp_path / "puzzle-3-10-key.txt", tmp_path / "puzzle-3-10-key.png"]
    for path in annotated:
        path.write_bytes(path.read_bytes() + b"my notes")
    main(words)
    assert all(path.read_bytes().endswith(b"my notes") for path in annotated)
    assert capsys.readouterr().out.count("kept your") == 2


def answer(puzzle):
    return len(puzzle.stump_wrong), len(puzzle.neighbour_wrong)


def boards(puzzles):
    return [(puzzle.X.tolist(), puzzle.y.tolist()) for puzzle in puzzles]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_set(folder, seed=5, count=3):
    main(["puzzle", str(seed), "--count", str(count), "--out", str(folder)])
    return [folder / f"puzzles-{seed}-10-set-of-{count}-{name}" for name in ("questions.pdf", "key.csv")]


@pytest.mark.parametrize("points", SIZES)
def test_a_class_set_against_brute_force_and_the_models(points):
    made = class_set(points, len(ANSWERS), points)
    assert sorted(map(answer, made)) == ANSWERS
    for puzzle in made:
        assert len(np.unique(puzzle.X, axis=0)) == points
        mistakes = [puzzle.stump_wrong, puzzle.neighbour_wrong]
        for model, possible, wrong in zip([cvlab.Stump(), cvlab.KNN(1)], verdicts(puzzle.X, puzzle.y), mistakes):
            assert possible == [{label ^ (i in wrong)} for i, label in enumerate(puzzle.y)]
            errors = cvlab.cross_validate(model, puzzle.X, puzzle.y, cvlab.leave_one_out(points)).fold_errors
            assert np.flatnonzero(errors).tolist() == wrong.tolist()


@pytest.mark.parametrize("points", SIZES)
def test_no_guess_is_good_and_seeds_share_no_board(points):
    sets = [class_set(seed, 30, points) for seed in range(8)]
    for made in sets:
        answers = [answer(puzzle) for puzzle in made]
        assert max(Counter(answers).values()) <= 2
        assert 13 <= sum(stump < neighbour for stump, neighbour in answers) <= 17
    everything = [puzzle for made in sets for puzzle in made]
    for counts in zip(*map(answer, everything)):
        assert max(Counter(counts).values()) <= 0.23 * len(everything)
    assert len({puzzle.X.tobytes() for puzzle in everything}) == len(everything)


def test_the_page_number_is_no_clue():
    answers = [answer(class_set(seed, 1, 13)[0]) for seed in range(200)]
    assert max(Counter(answers).values()) <= 20
    assert 80 <= sum(stump < neighbour for stump, neighbour in answers) <= 120


def test_a_board_that_comes_up_again_is_passed_over(monkeypatch):
    first = cvlab.puzzle(0, 14)
    second = cvlab.puzzle(1, 14)
    monkeypatch.setattr(dealing, "_puzzles_with", lambda *_: iter([first, second]))
    assert class_set(0, 2, 14) == [first, second]


def test_seeds_give_the_sets_that_they_gave():
    made = [boards(class_set(seed, 4, points)) for seed in (0, 2**130) for points in SIZES]
    assert hashlib.sha256(repr(made).encode()).hexdigest()[:12] == "1477f0271b7e"


def test_a_larger_count_only_adds_pages():
    assert boards(class_set(1, 30, 12))[:5] == boards(class_set(1, 5, 12))


def test_the_key_matches_the_pages_and_its_commands_regenerate_them(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr(
        "cvlab.publish.class_set.draw_labelled", lambda ax, X, y: (drawn.append((X, y)), cvlab.draw_labelled(ax, X, y))
    )
    pdf, key = write_set(tmp_path)
    rows = list(csv.DictReader(key.read_text(encoding="utf-8").splitlines()))
    assert [row["page"] for row in rows] == ["1", "2", "3"]
    sizes = re.findall(rb"/MediaBox \[ 0 0 (\d+)\S* (\d+)", pdf.read_bytes())
    assert sizes == [(b"595", b"792")] * 3
    for row, (X, y) in zip(rows, drawn, strict=True):
        main([*row["regenerate"].split()[1:], "--out", str(tmp_path)])
        again = (tmp_path / f"puzzle-5-10-page-{row['page']}-key.txt").read_text(encoding="utf-8")
        assert cvlab.describe_points(X, y) in again
        for name, possible in zip(["stump", "1nn"], verdicts(X, y)):
            wrong = [letter for letter, labels, label in zip(ascii_uppercase, possible, y) if labels != {label}]
            assert row[f"{name}_mistakes"] == str(len(wrong))
            assert row[f"{name}_wrong"] == (", ".join(wrong) or "none")


def test_the_pdf_depends_on_neither_the_seed_nor_the_style(tmp_path, monkeypatch):
    monkeypatch.setattr("cvlab.publish.class_set.class_set", lambda *_: class_set(0, 3))
    first, _ = write_set(tmp_path, seed=1)
    with matplotlib.rc_context({"text.color": "white", "savefig.bbox": "tight"}):
        second, _ = write_set(tmp_path, seed=2)
    assert first.read_bytes() == second.read_bytes()
    assert b"CreationDate" not in first.read_bytes()


@pytest.mark.parametrize("which", [0, 1])
def test_a_pair_is_completed_only_if_its_half_matches(tmp_path, which):
    pair = write_set(tmp_path)
    whole = contents(tmp_path)
    write_set(tmp_path)
    pair[which].unlink()
    write_set(tmp_path)
    assert contents(tmp_path) == whole
    pair[which].unlink()
    pair[1 - which].write_bytes(b"mine")
    with pytest.raises(SystemExit, match="kept your .* wrote nothing"):
        write_set(tmp_path)
    assert contents(tmp_path) == {pair[1 - which].name: b"mine"}


@pytest.mark.parametrize("error", [OSError("The disk is full."), KeyboardInterrupt()])
def test_a_write_that_is_cut_short_leaves_no_half_of_a_pair(tmp_path, monkeypatch, error):
    def write_only_the_key(path, content, write=files.write):
        if path.suffix == ".pdf":
            raise error
        write(path, content)

    monkeypatch.setattr(files, "write", write_only_the_key)
    with pytest.raises((SystemExit, KeyboardInterrupt)):
        write_set(tmp_path)
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["1", "--count", "0"], "count = 0.* 1 or more"),
        (["1", "--count", str(MOST_PUZZLES + 1)], f"at most {MOST_PUZZLES}"),
        (["1", "--page", "0"], "page = 0"),
        (["1", "--page", "999"], "page = 999"),
        (["1", "--count", "3", "--points", "9"], "10 or more"),
        (["1", "--count", "3", "--points", "15"], "10 to 14"),
        (["-1", "--count", "3"], "seed = -1"),
        (["9" * 101, "--count", "3"], "100 digits"),
        (["1", "--count", "3", "--out", __file__], "is a file"),
    ],
)
def test_bad_values_are_refused_before_anything_is_made(tmp_path, words, message):
    with pytest.raises(SystemExit, match=message):
        main(["puzzle", "--out", str(tmp_path / "new"), *words])
    assert contents(tmp_path) == {}


def greys(draw_more):
    """One diamond, lettered A, on bare paper."""
    fig, ax = cvlab.panels()
    cvlab.board(ax)
    ax.set_axis_off()
    cvlab.draw_labelled(ax, np.array([[4, 4]]), np.array([0]))
    fig.legend([], [], frameon=False)  # so that the canvas adds no legend of its own
    draw_more(ax)
    return np.asarray(Canvas(fig).picture().convert("L"))


def test_a_diamond_survives_in_black_and_white():
    with_diamond = greys(lambda ax: None)
    without = greys(lambda ax: ax.lines[0].set_visible(False))
    assert (with_diamond < 100).sum() > (without < 100).sum() + 150


def test_a_line_stops_short_of_a_letter():
    letter = greys(lambda ax: ax.lines[0].set_visible(False)) < 100
    crossed = greys(lambda ax: ax.axhline(4.3, color="black", lw=30))
    beside_letter = np.roll(letter, 3, axis=1) & ~letter & ~np.roll(letter, 1, axis=1)
    assert np.median(crossed[beside_letter]) > 200
