"""`pqcinblock scenarios`."""

from pqcinblock.commands.common.command import Command, Outcome
from pqcinblock.config.options import argument
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.records import Reporter
from pqcinblock.datasets import scenario_descriptions, scenario_files


class Scenarios(Command):
    """List the built-in scenarios, or print one with its keys and sources."""

    name = "scenarios"

    scenario: str | None = argument(None, "[NAME]", "Such as mainnet-bitcoin.")

    def run(self, reporter: Reporter) -> Outcome:
        if not self.scenario:
            listed = scenario_descriptions().items()
            return Outcome(lines=[f"{path.stem}\t{description}" for path, description in listed])
        files = scenario_files()
        chosen = [path for names, path in files.items() if self.scenario in (path.stem, *names)]
        if not chosen:
            stems = [path.stem for path in files.values()]
            hint = did_you_mean(self.scenario, stems)
            raise InputError(
                f"unknown scenario {self.scenario!r}{hint}; choose from {', '.join(stems)}"
            )
        return Outcome(verbatim="\n".join(path.read_text(encoding="utf-8") for path in chosen))
