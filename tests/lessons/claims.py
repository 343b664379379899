"""Tie what a lesson says to the tests that show it. docs/contributing.md describes how."""

import re

NUMBER_WORDS = (
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundreds? thousands? millions? dozens? "
    "half halves twice doubles? triples? thirds? quarters? fifths? tenths?"
)
# One such word, swapped for its opposite, makes a sentence false.
VERDICT = re.compile(
    r"\b(?:optimis\w+|pessimis\w+|(?:over|under)(?:estimate|state)\w*|(?:up|down)wards?|always|never"
    r"|too (?:high|low|small|large|narrow|wide))\b",
    re.IGNORECASE,
)
NUMBER = re.compile(rf"\d|\b(?:{'|'.join(NUMBER_WORDS.split())})\b", re.IGNORECASE)
# Numbers that name things: lessons, items of a list, exercises, subscripts and squares.
NAMING = re.compile(
    r"[Ll]essons? \d\d(?:(?:,| and| to) \d\d)*|\[\d\d\b|^#+ (?:\w+ )?\d+|^ *\d\. |_\d|\^2(?!\d)|\b[01]-(?:1|NN)\b",
    re.MULTILINE,
)


def says(*phrases):
    """Marks a test as the evidence for these passages of its lesson, which are quoted exactly."""

    def mark(test):
        test.phrases = phrases + getattr(test, "phrases", ())
        return test

    return mark


def shown(lesson):
    """The passages that the lesson's tests vouch for."""
    computed = [re.sub(r"(?<!\w)-(?=\d)", "−", phrase) for phrase in lesson.tests.results(lesson)]
    tests = [test for name, test in vars(lesson.tests).items() if name.startswith("test_")]
    return computed + [phrase for test in tests for phrase in getattr(test, "phrases", ())]


def without(prose, phrases):
    """The prose with these phrases blanked out, even where they overlap."""
    letters = list(prose)
    for phrase in phrases:
        for found in re.finditer(re.escape(phrase), prose):
            letters[found.start() : found.end()] = " " * len(phrase)
    return "".join(letters)


def unbacked(prose, phrases, given):
    """What needs evidence and has none: formulas, recap claims, verdicts, and numbers that are not `given`."""
    rest = without(prose, phrases)
    wholly = [*re.finditer(r"\$\$(.+?)\$\$", prose, re.DOTALL)]
    recap = re.search(r"^## Recap\n(.*?)(?=^#)", prose, re.DOTALL | re.MULTILINE)
    if recap:
        wholly += re.compile(r"^- (.*)", re.MULTILINE).finditer(prose, *recap.span(1))
    found = [passage[1] for passage in wholly if rest[slice(*passage.span(1))].strip(" .,\n")]

    names = [name.span() for name in NAMING.finditer(prose)]
    rest = without(prose, [*phrases, *given])
    for word in [*NUMBER.finditer(rest), *VERDICT.finditer(rest)]:
        if not any(start <= word.start() < end for start, end in names):
            found.append(f"{word[0]!r} in: {prose[max(0, word.start() - 35) : word.end() + 35]}")
    return found


def is_bare(phrase):
    """A number or a verdict with no words around it would vouch for any sentence that holds it."""
    if VERDICT.search(phrase):
        return len(phrase.split()) < 3
    return not NUMBER.sub("", phrase).strip(" .,%$")


def assert_reads(readout, *values):
    """The readout's numbers are these, in order, each to the digits that it shows."""
    shown = re.findall(r"(?<![\w.])(-?\d+(?:,\d{3})*)(?:\.(\d+))?(?:e([-+]\d+))?", re.sub(r"−(?=\d)", "-", readout))
    assert len(shown) == len(values), readout
    for (whole, decimals, power), value in zip(shown, values):
        number = float(f"{whole.replace(',', '')}.{decimals}0e{power or 0}")
        assert abs(number - value) <= 0.501 * 10.0 ** (int(power or 0) - len(decimals)), f"{value} in {readout}"
