"""The command line that repeats a run, whether it began in a shell or in Python."""

import shlex
from pathlib import Path

from pqcinblock.study.settings import Settings, flag

REPEATED_FLAGS = ("set", "vary")


def _word(value: object) -> str:
    if isinstance(value, Path) and value.is_relative_to(Path.cwd()):
        value = value.relative_to(Path.cwd())
    return str(value)


def repeating_command(kind: str, settings: Settings) -> str:
    words = ["pqcinblock", *([] if kind == "study" else [kind]), *map(_word, settings.blocks)]
    usual = Settings.model_validate({"quick": settings.quick})
    for name, value in settings:
        if name == "blocks" or (value == getattr(usual, name) and name not in ("seed", "quick")):
            continue
        values = list(map(_word, value)) if isinstance(value, tuple) else [_word(value)]
        if isinstance(value, bool):
            words += [flag(name)] * value
        elif name in REPEATED_FLAGS or any(item.startswith("-") for item in values):
            words += [
                w
                for item in values
                for w in ([flag(name), item] if item[:1] != "-" else [f"{flag(name)}={item}"])
            ]
        else:
            words += [flag(name), *values]
    return shlex.join(words)
