"""`pqcinblock sweep`."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pqcinblock.config import overrides
from pqcinblock.config.grids import parse_grid
from pqcinblock.config.options import option
from pqcinblock.config.settings import Settings
from pqcinblock.core.errors import InputError
from pqcinblock.questions.question import SIMULATED, Answer, Case, Inquiry, Question

if TYPE_CHECKING:
    from pqcinblock.chains.scenario import Scenario


def points(grid: Mapping[str, Sequence[Any]], keys: Sequence[str]) -> Iterator[dict[str, Any]]:
    for values in itertools.product(*(grid[key] for key in keys)):
        yield dict(zip(keys, values, strict=True))


@dataclass(frozen=True)
class Sweep(Question):
    """Run the study over a grid of scenario values."""

    name = "sweep"
    groups = SIMULATED
    summary_table = "sweep"
    needs_capacity = False

    vary: tuple[str, ...] = option(
        (),
        "KEY=A,B,C",
        "Values, or START:STOP:STEP (x2 doubles). Several keys make a grid.",
        is_assignment=True,
    )

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "paper", "mainnet"

    def narrow(self, scenarios: Sequence["Scenario"], settings: Settings) -> Sequence["Scenario"]:
        """Those that the grid changes. Unless it is named, `paper` runs only for its own keys."""
        if not (grid := parse_grid(self.vary)):
            raise InputError("sweep needs --vary KEY=A,B,C; `pqcinblock scenarios` lists the keys")
        for key in grid:
            overrides.require_key(scenarios, key, "--vary")
        realistic = [scenario for scenario in scenarios if scenario.name != "paper"]
        have_all_keys = all(any(overrides.own_key(s, key) for s in realistic) for key in grid)
        if have_all_keys and not settings.scenario:
            scenarios = realistic
        return [s for s in scenarios if any(overrides.own_key(s, key) for key in grid)]

    def known_cases(self, scenarios: Sequence["Scenario"]) -> Sequence[Case]:
        grid, cases = parse_grid(self.vary), []
        for base in scenarios:
            keys = [key for key in grid if overrides.own_key(base, key)]
            for point in points(grid, keys):
                cases.append(Case(overrides.with_values(base, point, "--vary"), point))
        return cases

    def answer(self, inquiry: Inquiry) -> Answer:
        return Answer(self.known_cases(inquiry.scenarios))
