"""`pqcinblock` with no command: every scheme on every chosen scenario."""

from collections.abc import Sequence
from functools import partial

from pqcinblock.commands.common.folder_command import UNNAMED_COMMAND
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import (
    identity,
    kept_share,
)
from pqcinblock.config.scenarios import proposal_changes
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.records import Scheme
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows


class Study(QuestionCommand):
    """What post-quantum signatures would do to Bitcoin and Ethereum: measures the schemes,
    simulates the chains, and draws the results.

    \b
    pqcinblock --quick
    pqcinblock --runs 10000 --levels 1 3 5 --model 1
    """

    name = UNNAMED_COMMAND
    tables = (TableDeclaration("other-rules", "The leading scheme under the other drafts"),)
    needs_capacity = False
    is_whole_study = True

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "paper", "mainnet"

    def answer(self, inquiry: Inquiry) -> Answer:
        mainnets = [inquiry.chain_of(s) for s in inquiry.scenarios if s.name == "mainnet"]
        by_chain = inquiry.map(partial(_under_other_rules, inquiry.schemes), mainnets)
        rows = [row for own in by_chain for row in own]
        return Answer(self.known_cases(inquiry.scenarios), {"other-rules": rows})


def _under_other_rules(known: Sequence[Scheme], chain: AnyChain) -> Rows:
    """For the scheme that the finding names: the best standardised one, or else the best."""
    scenario, rows = chain.scenario, []
    if not (proposals := proposal_changes(scenario.chain)):
        return []
    schemes = [scheme for scheme in known if scheme and scheme.status != "classical"]
    schemes.sort(key=lambda scheme: -kept_share(chain, scheme)["share_of_today"])
    standardised = [scheme for scheme in schemes if scheme.status == "standardised"]
    for scheme in standardised[:1] or schemes[:1]:
        for name, changes in proposals.items():
            other = chain.under(scenario.changed(changes))
            if not other.capacity(scheme).fallback:
                rows.append(
                    identity(scenario, scheme) | {"rules": name} | kept_share(other, scheme)
                )
    return rows
