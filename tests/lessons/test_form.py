"""How every notebook is laid out."""

import ast
import re
import statistics
from itertools import pairwise

from cvlab import Exercise, Poll
from cvlab.publish import runner

DRAWING = re.compile(r"cvlab\.(panels|explore|show)\(")
FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)


def code_cells(lesson):
    return [cell for cell in lesson.cells if cell["cell_type"] == "code"]


def is_collapsed(cell):
    return cell["metadata"].get("jupyter", {}).get("source_hidden", False)


def test_parts(each_lesson):
    polls = each_lesson.keys("poll")
    exercises = each_lesson.keys("check")
    quizzes = {name for name, value in each_lesson.quiz.items() if isinstance(value, Poll | Exercise)}
    assert {*polls, *exercises} == quizzes
    assert sum("main" in runner.tags(cell) for cell in each_lesson.cells) == 1
    assert sum("exercise" in runner.tags(cell) for cell in each_lesson.cells) == len(exercises)
    if each_lesson.number != "00":
        assert len(polls) >= 2 and len(exercises) >= 3
        assert "\n## Recap\n" in each_lesson.prose()


def test_visible_cells_are_short_and_drawing_is_collapsed(each_lesson):
    visible = [cell["source"] for cell in code_cells(each_lesson) if not is_collapsed(cell)]
    lengths = [len(source.splitlines()) for source in visible]
    assert statistics.median(lengths) <= 6 and max(lengths) <= 16
    assert not list(filter(DRAWING.search, visible))
    for cell in filter(is_collapsed, code_cells(each_lesson)):
        assert re.match(r"# .{10,88}\n", cell["source"]), "a collapsed cell shows its first line: say what it draws"


def test_one_assignment_to_a_line(each_lesson):
    solutions = map(each_lesson.solution, each_lesson.keys("check"))
    nodes = ast.walk(ast.parse("\n".join([each_lesson.source("code"), *solutions])))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    doubled = [node for node in assignments if {type(node.targets[0]), type(node.value)} == {ast.Tuple}]
    assert not list(map(ast.unparse, doubled))


def test_what_follows_a_poll_or_an_explorer_is_short_and_folds_its_answers(each_lesson):
    for cell, following in pairwise(each_lesson.cells):
        if cell["cell_type"] != "code":
            continue
        in_view = FOLDED.sub("", following["source"])
        if "cvlab.poll(" in cell["source"]:
            assert len(ast.parse(cell["source"]).body) == 1, "a poll has a cell to itself"
            assert following["cell_type"] == "markdown" and len(in_view) <= 300, in_view
        if "cvlab.explore(" in cell["source"]:
            assert in_view.startswith("**Try this**") and "\n#" not in in_view, in_view
            questions = re.findall(r"^\d\. .*", in_view, re.MULTILINE)
            assert questions and all("?" in question for question in questions), in_view
            assert len(FOLDED.findall(following["source"])) == len(questions), in_view


def test_stored_outputs(each_lesson):
    text = each_lesson.path.read_text(encoding="utf-8")
    assert "vnd.jupyter.widget" not in text and len(text) < 700_000
    outputs = [output.get("data", {}) for cell in each_lesson.cells for output in cell.get("outputs", [])]
    descriptions = ["".join(output["text/plain"]) for output in outputs if "image/png" in output]
    assert len(descriptions) == len(each_lesson.pictures) and min(map(len, descriptions)) > 20
    replies = [reply for key in each_lesson.keys("poll") for reply in each_lesson.quiz[key].options.values()]
    assert not [reply for reply in replies if reply in text]
