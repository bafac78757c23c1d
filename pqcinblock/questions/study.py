"""`pqcinblock` with no command: every scheme on every chosen scenario."""

from dataclasses import dataclass

from pqcinblock.config.options import Group
from pqcinblock.questions.question import SIMULATED, Answer, Inquiry, Question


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
    usual_scenarios = ("paper", "mainnet")
    needs_capacity = False
    is_whole_study = True

    def answer(self, inquiry: Inquiry) -> Answer:
        return Answer(self.known_cases(inquiry.scenarios))
