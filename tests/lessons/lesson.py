"""A lesson that has been run in this process."""

import io
import json
import re
from contextlib import chdir, redirect_stdout
from functools import cache
from importlib import import_module
from unittest.mock import patch

import cvlab
from cvlab.live.explorer import Explorer
from cvlab.publish import course, runner

NOT_PROSE = re.compile(r"```.*?```|\]\(.*?\)", re.DOTALL)


class Lesson:
    """The notebook's own names are attributes: `lesson.x`, `lesson.lottery`."""

    def __init__(self, number, path=None):
        self.number = number
        self.path = path or course.find(number)
        self.names = {}
        self.cells = course.read(self.path)["cells"]
        self.explorers = {}
        self.first_frames = {}
        self.pictures = []  # the explorers and the stills, in order
        for cell in self.cells:
            if cell["cell_type"] == "code":
                self._run(cell["source"])
        self.quiz = vars(import_module(f"cvlab.quizzes.lesson{number}"))

    def _run(self, source):
        shown = []
        collecting = patch.object(Explorer, "_ipython_display_", lambda explorer: shown.append(explorer))
        with collecting, chdir(self.path.parent), redirect_stdout(io.StringIO()):
            exec(source, self.names)
        self.pictures += shown
        for name, explorer in self.names.items():
            if isinstance(explorer, Explorer) and explorer in shown:
                assert name not in self.explorers, "give each explorer its own name"
                self.explorers[name] = explorer
                self.first_frames[name] = frame(explorer)

    def __getattr__(self, name):
        try:
            return self.names[name]
        except KeyError:
            raise AttributeError(name) from None

    @property
    def tests(self):
        """This lesson's own test module."""
        return import_module(f"{__package__}.test_{self.number}")

    def keys(self, function):
        return re.findall(rf'cvlab\.{function}\("{self.number}\.(\w+)"', self.source("code"))

    def source(self, kind):
        return "\n".join(cell["source"] for cell in self.cells if cell["cell_type"] == kind)

    def prose(self):
        """The markdown, and all the text of the polls."""
        polls = [self.quiz[key] for key in self.keys("poll")]
        texts = [text for poll in polls for text in (poll.question, *poll.options, *poll.options.values())]
        return "\n".join([NOT_PROSE.sub(" ", self.source("markdown")), "# Polls", *texts])

    def solution(self, key):
        """The code in the folded cell that follows the exercise."""
        call = f'check("{self.number}.{key}"'
        [i] = [i for i, cell in enumerate(self.cells) if cell["cell_type"] == "code" and call in cell["source"]]
        folded = re.match(r"<details><summary>.*?```python\n(.*?)```", self.cells[i + 1]["source"], re.DOTALL)
        return folded[1]

    def check(self, key, code):
        names = dict(self.names)
        exec(code, names)
        return cvlab.check(f"{self.number}.{key}", names[key])

    def edited(self, folder, tag, source):
        """The lesson as it runs once the cell with this tag holds other code."""
        notebook = course.read(self.path)
        [cell] = [cell for cell in notebook["cells"] if tag in runner.tags(cell)]
        cell["source"] = source
        (folder / self.path.name).write_text(json.dumps(notebook), encoding="utf-8")
        return Lesson(self.number, folder / self.path.name)


load = cache(Lesson)


def frame(explorer):
    return explorer.readout, explorer.picture().tobytes()
