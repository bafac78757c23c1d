"""The source of each built-in value: the comment beside it in its scenario's file."""

import re
import tomllib
from functools import cache
from typing import Any

from pqcinblock.core.keys import flatten
from pqcinblock.datasets import SCENARIOS


@cache
def notes_of(stem: str) -> dict[str, tuple[Any, str]]:
    """Key -> its value and its comment, with those of the files that it extends."""
    text = (SCENARIOS / f"{stem}.toml").read_text(encoding="utf-8")
    values, comments, section = flatten(tomllib.loads(text)), {}, ""
    for line in text.splitlines():
        if heading := re.match(r"\[(\w+)\]", line):
            section = f"{heading[1]}."
        elif found := re.match(r"(\w+) = [^#]*# (.*)", line):
            comments[section + found[1]] = found[2]
    inherited = notes_of(values["extends"]) if "extends" in values else {}
    return inherited | {key: (value, comments.get(key, "")) for key, value in values.items()}
