"""A predict-first question: nothing is given away until an option is pressed."""

import ipywidgets as widgets

from ..quizzes import Poll, find
from . import kernel, page


class PollWidget:
    def __init__(self, question: Poll) -> None:
        self.poll = question
        self.first: str | None = None
        self.buttons = {option: widgets.Button(description=option) for option in question.options}
        self.feedback = widgets.HTML(page.callout("Commit to an answer: press one.", None))
        self.reveal = widgets.Button(description="Show the answer").add_class("cvlab-reveal")
        self.reveal.on_click(lambda _: self.tell(question.answer, "The answer: "))
        for button in self.buttons.values():
            button.on_click(lambda pressed: self.choose(pressed.description))
            if max(map(len, question.options)) > 24:
                button.layout.width = "99%"
        self.heading = page.paragraph(question.question, "font-weight:bold")
        options = widgets.HBox(list(self.buttons.values())).add_class("cvlab-options")
        parts = [page.stylesheet(), widgets.HTML(self.heading), options, self.feedback, self.reveal]
        self.widget = widgets.VBox(parts).add_class("cvlab").add_class("cvlab-poll")

    def choose(self, option: str) -> None:
        self.first = self.first or option
        self.buttons[self.first].add_class("cvlab-chosen")
        self.tell(option, "✓ Yes: " if option == self.poll.answer else "✗ No: ")

    def tell(self, option: str, verdict: str) -> None:
        text = f"{verdict}“{option}”\n{self.poll.options[option]}"
        self.feedback.value = f'<div role="status">{page.callout(text, option == self.poll.answer)}</div>'


def poll(question: str | Poll) -> None:
    """Ask a `Poll` of your own, or one of the course's by its key."""
    asked = PollWidget(find(question, Poll) if isinstance(question, str) else question)
    kernel.free_on_rerun(lambda: kernel.close_all(asked.widget))
    options = "\n".join(f"○ {option}" for option in asked.poll.options)
    text = f"{asked.poll.question}\n{options}"
    page.publish(asked.widget, {"text/html": asked.heading + page.paragraph(options), "text/plain": text})
