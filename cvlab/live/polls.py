"""A predict-first question: nothing is given away until an option is pressed."""

from string import ascii_uppercase
from typing import Any

from ..quizzes import Poll, find
from . import kernel, widgets
from .text import paragraph

_answers: dict[str, dict[str, Any]] = {}  # so that running a cell again keeps its answer


def spec(question: Poll) -> dict[str, Any]:
    """What the player needs in order to ask the question."""
    options = [
        {"letter": ascii_uppercase[i] if i < 26 else str(i + 1), "text": str(text), "feedback": str(feedback)}
        for i, (text, feedback) in enumerate(question.options.items())
    ]
    return {"question": question.question, "options": options, "answer": list(question.options).index(question.answer)}


def poll(question: str | Poll, *data: Any) -> None:
    """Ask a `Poll` of your own, or one of the course's by its key. With `data`, it is rebuilt for those data."""
    found = find(question, Poll) if isinstance(question, str) else question
    if data:
        if found.rebuild is None:
            raise TypeError("This poll has a fixed answer, so it takes no data. Pass only the poll or its key.")
        found = found.rebuild(*data)
    asked = spec(found)
    key = f"{kernel.cell_id()} {asked}"
    widget = widgets.PollWidget(spec=asked, state=_answers.get(key, {}))
    widget.key = question if isinstance(question, str) else None
    widget.observe(lambda change: _answers.update({key: change["new"]}), "state")
    kernel.close_on_rerun(widget.close)

    options = "\n".join(f"{option['letter']}. {option['text']}" for option in asked["options"])
    html = paragraph(asked["question"], "font-weight:bold") + paragraph(options)
    widgets.publish(widget)
    widgets.publish_stand_in(
        "poll", html, f"{asked['question']}\n{options}", "To answer, run the notebook's cells down to here."
    )
