"""Reads the values of `--vary`: lists and ranges."""

import math
from collections.abc import Sequence
from typing import Any

from pqcinblock.config import overrides
from pqcinblock.core.errors import InputError
from pqcinblock.core.limits import MAX_GRID_POINTS

TOO_LARGE = f"more than the limit of {MAX_GRID_POINTS} points; take larger steps"


def _range(key: str, text: str) -> list[float] | None:
    """START:STOP:STEP with its end included; a step of `x2` doubles; `A:B` steps by 1."""
    start, stop, step, *rest = [*text.split(":"), "1", "1"]
    try:
        first, last, stride = float(start), float(stop), float(step.strip().removeprefix("x"))
    except ValueError:
        return None
    if ":" not in text:
        return None
    multiplies = step.strip().startswith("x")
    rises = first > 0 and stride > 1 if multiplies else stride > 0
    if len(rest) > 2 or not (rises and first <= last < math.inf and math.isfinite(first)):
        raise InputError(f"--vary {key}={text}: a range is START:STOP:STEP, and must rise")
    steps = math.log(last / first, stride) if multiplies else (last - first) / stride
    if steps >= MAX_GRID_POINTS:
        raise InputError(f"--vary {key}={text}: {TOO_LARGE}")
    indices = range(math.floor(steps + 1e-9) + 1)
    values = [round(first * stride**i if multiplies else first + i * stride, 12) for i in indices]
    return [int(value) if value.is_integer() else value for value in values]


def parse_grid(assignments: Sequence[str]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for assignment in assignments:
        key, text = overrides.split_assignment(assignment, "--vary")
        if key in grid:
            raise InputError(f"--vary {key} is given twice; list all its values in one")
        if text.lstrip().startswith("["):  # One list, or several as the values of a list key.
            parsed = overrides.parse_value(f"[{text}]")
            values = parsed[0] if isinstance(parsed, list) and len(parsed) == 1 else list(parsed)
        else:
            pieces = [piece for piece in text.split(",") if piece.strip()]
            values = [v for p in pieces for v in _range(key, p) or [overrides.parse_value(p)]]
        if not values:
            raise InputError(f"--vary {key}: give its values, as in {key}=A,B,C")
        grid[key] = list({repr(value): value for value in values}.values())
    if math.prod(map(len, grid.values())) > MAX_GRID_POINTS:
        raise InputError(f"--vary: the grid has {TOO_LARGE}")
    return grid
