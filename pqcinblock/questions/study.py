"""`pqcinblock` with no command: every scheme on every chosen scenario."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pqcinblock.config.options import Group
from pqcinblock.declarations import TableDeclaration
from pqcinblock.questions.question import SIMULATED, Answer, Inquiry, Question, identity, kept_share

if TYPE_CHECKING:
    from pqcinblock.simulator.scenario import Scenario


@dataclass(frozen=True)
class Study(Question):
    """What post-quantum signatures would do to Bitcoin and Ethereum: measures the schemes,
    simulates the chains, and draws the results.

    \b
    pqcinblock --quick
    pqcinblock --runs 10000 --levels 1 3 5 --model 1
    """

    name = "study"
    groups = (*SIMULATED, Group.MEASURING_MORE)
    tables = (TableDeclaration("other-rules", "The leading schemes under the other drafts"),)
    needs_capacity = False
    is_whole_study = True

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "paper", "mainnet"

    def answer(self, inquiry: Inquiry) -> Answer:
        rows = [
            row
            for scenario in inquiry.scenarios
            if scenario.name == "mainnet"
            for row in _under_other_rules(inquiry, scenario)
        ]
        return Answer(self.known_cases(inquiry.scenarios), {"other-rules": rows})


def _under_other_rules(inquiry: Inquiry, scenario: "Scenario") -> Iterator[dict[str, Any]]:
    """For the schemes that the finding names: the best, and the best standardised one."""
    from pqcinblock.config.scenarios import proposal_changes

    if not (proposals := proposal_changes(scenario.chain)):
        return
    chain = inquiry.chain_of(scenario)
    schemes = [scheme for scheme in inquiry.schemes if scheme and scheme.status != "classical"]
    schemes.sort(key=lambda scheme: -kept_share(chain, scheme)["share_of_today"])
    standardised = [scheme for scheme in schemes if scheme.status == "standardised"]
    for scheme in dict.fromkeys([*schemes[:1], *standardised[:1]]):
        for name, changes in proposals.items():
            other = chain.under(scenario.changed(changes))
            if not other.capacity(scheme).fallback:
                yield identity(scenario, scheme) | {"rules": name} | kept_share(other, scheme)
