"""Slots on SimPy: a proposer releases a block, nodes attest, and a late block may be orphaned."""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
import simpy

from pqcinblock.records import Floats, SignatureProfile
from pqcinblock.simulator.ethereum import mix
from pqcinblock.simulator.ethereum.gossip import Mesh, percentiles
from pqcinblock.simulator.ethereum.market import Market, Payload
from pqcinblock.simulator.ethereum.scenario import EthereumScenario
from pqcinblock.simulator.network import build_network
from pqcinblock.simulator.node import VerificationTimes, slowness

SLOTS_PER_EPOCH = 32
PARENT_WEIGHT = 1.6  # The consensus specification's REORG_PARENT_WEIGHT_THRESHOLD.
CONSENSUS_COMPRESSION = 1.97  # Measured on 28 beacon blocks.
Signer = tuple[int, SignatureProfile, VerificationTimes, float]
"""A column of signature counts, its scheme, its times, and the speed-up of a node's threads."""


@dataclass(frozen=True, eq=False)
class Proposal:
    slot: int
    payload: Payload
    ready_s: Floats
    """When each node could vote for it, from the start of its slot."""
    votes: float
    figures: dict[str, float]


def is_orphaned(
    slot: int, votes: float, parent_votes: float, next_ready_s: float, rules: EthereumScenario
) -> bool:
    """The next proposer's choice. `parent_votes` is 0 unless the parent is one slot older."""
    if next_ready_s > rules.slot.seconds:
        return True
    return (
        next_ready_s > rules.slot.deadline_s
        and votes < rules.slot.reorg_below_votes
        # Those who missed this block voted for its parent.
        and parent_votes + 1 - votes > PARENT_WEIGHT
        and (slot + 1) % SLOTS_PER_EPOCH != 0
    )


class Beacon:
    """One replication. It keeps running sums, so its memory does not grow with its length."""

    def __init__(
        self,
        setting: mix.EthereumSetting,
        blend: mix.EthereumMix,
        signers: list[Signer],
        replication: int,
    ) -> None:
        self._scenario = scenario = setting.scenario
        self._signers = signers
        self._proposers = min(scenario.gossip.proposers, scenario.network.nodes)
        random = setting.stream("network", replication)
        self._mesh = Mesh(build_network(scenario.network, random))
        self._slowness = slowness(scenario.node, scenario.network.nodes, random)
        self._luck = setting.stream("slots", replication)
        self._market = Market(scenario, blend, setting.stream("demand", replication))
        self.proposed, self.confirmed = 0, 0
        self.figures: dict[str, float] = defaultdict(float)
        """Summed over proposed blocks."""
        self.amounts, self.wait_s = np.zeros(blend.piece_amounts.shape[1]), 0.0
        """Summed over confirmed blocks."""

    def run(self) -> None:
        environment = simpy.Environment()
        environment.process(self._slots(environment))
        environment.run()

    def _slots(self, environment: simpy.Environment) -> Generator[simpy.Event, None, None]:
        scenario, rules = self._scenario, self._scenario.slot
        pending: Proposal | None = None
        parent_votes = admitted_s = 0.0
        # One slot more than is counted, to decide the last block's fate.
        for slot in range(-scenario.demand.warm_up_blocks, scenario.blocks + 1):
            start_s = environment.now
            presence, place, window = self._luck.random(3)
            release_s = rules.release_s * self._luck.lognormal(0, rules.release_spread)
            proposer, is_online = int(place * self._proposers), presence >= rules.offline_rate
            stays = pending is not None and not (
                is_online
                and is_orphaned(
                    slot - 1, pending.votes, parent_votes, pending.ready_s[proposer], scenario
                )
            )
            parent_votes = self._settle(pending, stays) if pending else 0.0
            pending = None
            if is_online and slot < scenario.blocks:
                yield environment.timeout(min(release_s, rules.seconds))
                self._market.admit(admitted_s, environment.now)
                admitted_s = environment.now
                payload = self._market.build(environment.now)
                pending = self._propose(slot, proposer, release_s, payload, window)
            yield environment.timeout(max(0.0, start_s + rules.seconds - environment.now))

    def _propose(
        self, slot: int, proposer: int, release_s: float, payload: Payload, window: float
    ) -> Proposal:
        scenario, amounts = self._scenario, payload.amounts
        block, deadline_s = scenario.block, scenario.slot.deadline_s
        wire_bytes = amounts[mix.WIRE_BYTES] + block.access_list_bytes
        wire_bytes += block.consensus_bytes / CONSENSUS_COMPRESSION
        verify_ms, validation_ms = (
            0.0,
            amounts[mix.EXECUTION_GAS] / scenario.node.execution_mgas_per_s / 1e3,
        )
        for column, _, times, threads in self._signers:
            if amounts[column]:
                total_ms = float(times.total_ms(amounts[column], np.asarray(window)))
                verify_ms, validation_ms = verify_ms + total_ms, validation_ms + total_ms / threads
        validation_ms /= scenario.node.speed
        spread_s = self._mesh.arrival_s(proposer, wire_bytes)
        ready_s = arrival_s = release_s + spread_s
        if scenario.slot.validation_before_deadline:
            ready_s = arrival_s + validation_ms / 1e3 * self._slowness
        votes = np.count_nonzero(ready_s <= deadline_s) / ready_s.size
        half_s, most_s, all_s = percentiles(spread_s, 0.5, 0.9, 0.99)
        figures = {
            "wire_bytes": wire_bytes,
            "verify_ms": verify_ms,
            "validation_ms": validation_ms,
            "propagation_p50_s": half_s,
            "propagation_p90_s": most_s,
            "propagation_p99_s": all_s,
            "arrival_p50_s": release_s + half_s,
            "arrival_p90_s": release_s + most_s,
            "arrived_by_deadline_rate": np.count_nonzero(arrival_s <= deadline_s) / ready_s.size,
            "late_rate": 1 - votes,
            "extrapolated_rate": float(wire_bytes > scenario.gossip.measured_up_to_bytes),
            "base_fee_gwei": self._market.base_fee_wei / 1e9,
        }
        return Proposal(slot, payload, ready_s, votes, figures)

    def _settle(self, proposal: Proposal, stays: bool) -> float:
        """Returns the votes of the block that the next one builds on, if it is this one."""
        payload = proposal.payload
        if stays:
            self._market.confirm(payload)
        if proposal.slot >= 0:
            self.proposed += 1
            for name, value in proposal.figures.items():
                self.figures[name] += value
            if stays:
                self.confirmed += 1
                self.amounts += payload.amounts
                spread_s = proposal.figures["propagation_p50_s"]
                self.wait_s += payload.wait_s + payload.amounts[mix.TXS] * spread_s
        return proposal.votes if stays else 0.0
