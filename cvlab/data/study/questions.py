"""A stop that a student can answer by changing one setting."""

import re
import textwrap

SETTINGS = re.compile(r"\b(decimal|sheet|encoding) ?= ?|\bas_text\b")


class Question(ValueError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, which would push the message out of view."""
        return [textwrap.fill(f"Stopped, with no result. {self}", 100, break_long_words=False, break_on_hyphens=False)]


def in_terms_of_settings(message: str) -> str:
    """The reader's messages name its arguments, such as sheet=. The lesson has settings for them, such as SHEET."""
    return SETTINGS.sub(lambda found: f"{found[1].upper()} = " if found[1] else "AS_TEXT", message)
