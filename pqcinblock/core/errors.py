"""The errors that pqcinblock raises on purpose."""

import difflib
from collections.abc import Iterable

from pydantic import ValidationError


class InputError(ValueError):
    """A flag, name or file that the user must correct. The message is one line."""


class BadValueError(ValueError):
    """A scenario's value is wrong. Whoever knows where it came from makes it an InputError."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key} {cause}".strip())
        self.key = key


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing when no name is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    close = sorted(folded for folded in by_folded if folded.endswith(f".{name.casefold()}"))
    close = close or difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f" (did you mean {by_folded[close[0]]!r}?)" if close else ""


def first_problem(error: ValidationError) -> tuple[str, str]:
    """The dotted field and the plain cause of a validation error's first complaint."""
    problem = error.errors()[0]
    field = ".".join(part for part in problem["loc"] if isinstance(part, str))
    cause = problem["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if problem["type"] == "missing":
        return field, "is missing"
    if isinstance(problem["input"], dict):  # A rule over several fields, which names them itself.
        return field, cause
    if problem["type"].startswith(("greater_than", "less_than")):  # A number, perhaps still text.
        return field, f"{cause}, not {problem['input']}"
    return field, f"{cause.partition(', unable')[0]}, not {shorten(problem['input'])}"


def shorten(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
