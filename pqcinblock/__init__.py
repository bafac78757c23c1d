"""What post-quantum signatures would do to Bitcoin and Ethereum. See docs/python.md."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pqcinblock.api import (
        InputError,
        Results,
        Variant,
        break_even,
        compare,
        cost,
        load,
        measure,
        migration,
        plot,
        proposals,
        replay,
        run,
        select,
        sensitivity,
        simulate,
        sweep,
        worst_case,
    )

__version__ = "1.1.0"
__all__ = [
    "InputError",
    "Results",
    "Variant",
    "break_even",
    "compare",
    "cost",
    "load",
    "measure",
    "migration",
    "plot",
    "proposals",
    "replay",
    "run",
    "select",
    "sensitivity",
    "simulate",
    "sweep",
    "worst_case",
]


def __getattr__(name: str) -> Any:
    """The API is imported on first use: workers and `--help` must start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'pqcinblock' has no attribute {name!r}")
    from pqcinblock import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
