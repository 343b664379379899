"""A lesson that has been run in this process, and the means to test what it says."""

import re
from functools import cache
from importlib import import_module

import cvlab
from cvlab.publish import course, runner

NUMBER = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")
COUNTING = re.compile(r"0?\d|10")  # small counts, list markers and lesson numbers are not results
NOT_PROSE = re.compile(r"```.*?```|\]\(.*?\)", re.DOTALL)


class Lesson:
    """The notebook's own names are attributes: `lesson.x`, `lesson.lottery`."""

    def __init__(self, number, path=None):
        self.number = number
        self.path = path or course.find(number)
        self.names = {}
        self.cells = course.read(self.path)["cells"]
        self.explorers, self.first_frames = {}, {}
        for name, explorer, *_ in runner.explorers(self.path, self.names):
            assert name not in self.explorers, "give each explorer its own name"
            self.explorers[name], self.first_frames[name] = explorer, frame(explorer)
        self.quiz = vars(import_module(f"cvlab.quizzes.lesson{number}"))

    def __getattr__(self, name):
        try:
            return self.names[name]
        except KeyError:
            raise AttributeError(name) from None

    def keys(self, function):
        return re.findall(rf'cvlab\.{function}\("{self.number}\.(\w+)"', self.source("code"))

    def source(self, kind):
        return "\n".join(cell["source"] for cell in self.cells if cell["cell_type"] == kind)

    def prose(self):
        """The markdown, and all the text of the polls."""
        polls = [self.quiz[key] for key in self.keys("poll")]
        texts = [text for poll in polls for text in (poll.question, *poll.options, *poll.options.values())]
        return "\n".join([NOT_PROSE.sub(" ", self.source("markdown")), *texts])

    def solution(self, key):
        """The code in the folded cell that follows the exercise."""
        [i] = [i for i, cell in enumerate(self.cells) if f'check("{self.number}.{key}"' in cell["source"]]
        folded = re.match(r"<details><summary>.*?```python\n(.*?)```", self.cells[i + 1]["source"], re.DOTALL)
        return folded[1]

    def check(self, key, code):
        names = dict(self.names)
        exec(code, names)
        return cvlab.check(f"{self.number}.{key}", names[key])


load = cache(Lesson)


def frame(explorer):
    return explorer.readout, explorer.picture().tobytes()


def assert_quotes(prose, *phrases, given=""):
    """Each phrase is in the prose, and the prose has no other number, bar small counts and those `given`.

    Build the phrases from computed values, so that a stale number fails, and so does a new, unchecked one.
    `given` lists the numbers that are settings or premises, not results.
    """
    phrases = [re.sub(r"-(?=\d)", "−", phrase) for phrase in phrases]
    assert not [phrase for phrase in phrases if phrase not in prose], "the prose does not say this"
    for phrase in sorted(phrases, key=len, reverse=True):
        prose = prose.replace(phrase, " ")
    found = {number for number in NUMBER.findall(prose) if not COUNTING.fullmatch(number)}
    assert found == set(given.split()), "these numbers are unchecked, or no longer given"


def assert_reads(readout, *values):
    """The readout's numbers are these, in order, each to the digits that it shows."""
    shown = re.findall(r"(?<![\w.])(-?\d+(?:,\d{3})*)(?:\.(\d+))?(?:e([-+]\d+))?", readout)
    assert len(shown) == len(values), readout
    for (whole, decimals, power), value in zip(shown, values):
        number = float(f"{whole.replace(',', '')}.{decimals}0e{power or 0}")
        assert abs(number - value) <= 0.501 * 10.0 ** (int(power or 0) - len(decimals)), f"{value} in {readout}"
