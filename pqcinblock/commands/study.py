"""`pqcinblock` with no command: every scheme on every chosen scenario."""

from collections.abc import Sequence
from functools import partial

from pqcinblock.commands.common.folder_command import UNNAMED_COMMAND
from pqcinblock.commands.common.question import QuestionCommand
from pqcinblock.commands.common.rows import identity, kept_shares
from pqcinblock.config.overrides import set_keys
from pqcinblock.config.scenarios import proposals_over
from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.records import SignatureProfile
from pqcinblock.pipeline.question import Answer, AnyChain, Inquiry, Rows


class Study(QuestionCommand):
    """What post-quantum signatures would do to Bitcoin and Ethereum: measures the schemes,
    simulates the chains, and draws the results.

    \b
    pqcinblock --quick
    pqcinblock --runs 10000 --levels 1 3 5 --model 1
    """

    name = UNNAMED_COMMAND
    tables = (TableDeclaration("other-rules", "The leading scheme under the other proposals"),)
    needs_capacity = False
    is_whole_study = shows_coverage = True

    @property
    def usual_scenarios(self) -> Sequence[str]:
        return "paper", "mainnet"

    def answer(self, inquiry: Inquiry) -> Answer:
        mainnets = [inquiry.chain_of(s) for s in inquiry.scenarios if s.name == "mainnet"]
        by_chain = inquiry.map(partial(_under_other_rules, inquiry.schemes, self.set), mainnets)
        rows = [row for own in by_chain for row in own]
        return Answer(self.known_cases(inquiry.scenarios), {"other-rules": rows})


def _under_other_rules(
    known: Sequence[SignatureProfile], assignments: Sequence[str], chain: AnyChain
) -> Rows:
    """For the scheme that the finding names: the best standardised one, or else the best."""
    if not chain.scenario.real_chain:
        return []
    schemes = [scheme for scheme in known if scheme.status != "classical" and chain.covers(scheme)]
    schemes.sort(key=lambda scheme: -kept_shares(chain, scheme)["share_of_today"])
    standardised = [scheme for scheme in schemes if scheme.status == "standardised"]
    proposals = proposals_over(chain.scenario, set_keys(assignments, chain.scenario))
    return [
        identity(chain, scheme.name)
        | {"rules": other.scenario.name}
        | kept_shares(other, scheme)
        | {"is_draft": other.scenario.is_draft}
        for other in map(chain.under, proposals)
        for scheme in standardised[:1] or schemes[:1]
        if other.covers(scheme) and not other.fallback(scheme)
    ]
