"""The options of `pqcinblock figure` and of `plot`."""

from dataclasses import dataclass

from pqcinblock.config.options import option
from pqcinblock.config.settings import Execution
from pqcinblock.core import limits


@dataclass(frozen=True)
class FigureOptions:
    """Draw one figure from saved results. Without CHART or --metric, list the charts."""

    metric: tuple[str, ...] = option((), "NAME...", "Draw these metrics of a study, not a chart.")
    scenario: str | None = option(
        None, "NAME", "For --metric: a scenario, a chain, or both, as in bitcoin-mainnet."
    )
    sign: tuple[str, ...] = option((), "NAME...", "The schemes, in this order.", aliases="-s")
    label: tuple[str, ...] = option(
        (), "OLD=NEW", "Rename a scheme or an axis; repeatable.", is_assignment=True
    )
    title: str | None = option(None, "TEXT", "In place of its own; '' is none.")
    figure_size: str = option(
        Execution.figure_size, "SIZE", "A journal's width.", choices=(*limits.FIGURE_WIDTHS_IN,)
    )
    width: float | None = option(None, "INCHES", "In place of that width.", low=2, high=40)
    height: float | None = option(None, "INCHES", "By default, what it needs.", low=1, high=40)
    scale: str | None = option(None, "SCALE", "Of the values' axis.", choices=("linear", "log"))
