"""Ethereum's worst valid blocks. A contract can call a precompile many times on one input."""

import math
from collections.abc import Iterator

import numpy as np

from pqcinblock.chains.schemes import parts_of
from pqcinblock.core.records import Floats, Scheme, SignatureProfile
from pqcinblock.datasets import catalogue
from pqcinblock.simulator.chain import Row
from pqcinblock.simulator.ethereum import costs, gas, prices
from pqcinblock.simulator.ethereum.nodes import Nodes
from pqcinblock.simulator.ethereum.pricing import TRANSFER, Pricing
from pqcinblock.simulator.ethereum.scenario import EthereumConditions, Slot
from pqcinblock.simulator.shared.node import speedup
from pqcinblock.simulator.shared.worst_time import WorstTime, worst_time

WARM_CALL_GAS = 100  # EIP-2929. Pushing the arguments costs more, so the counts are upper bounds.
PROPOSERS = 8


def worst_blocks(conditions: EthereumConditions, scheme: Scheme) -> Iterator[Row]:
    """Of a mix, each block takes the scheme that makes it worst."""
    own = [part.profile for part in parts_of(conditions, scheme) if part.share]
    schemes = [None if prices.changes_nothing(profile) else profile for profile in own] or [None]
    fallback = {"fallback": prices.fallback_of(conditions, scheme)}
    pairs = [_Attack(conditions, each).blocks() for each in schemes]
    yield max((pair[0] for pair in pairs), key=lambda block: block["verify_ms"]) | fallback
    yield max((pair[1] for pair in pairs), key=lambda block: block["size_bytes"]) | fallback


class _Attack:
    def __init__(self, conditions: EthereumConditions, scheme: Scheme) -> None:
        self._scenario, self._block = conditions.scenario, conditions.scenario.block
        self._recover = conditions.baselines[catalogue.RECOVER]
        self._profile: SignatureProfile = scheme or self._recover
        self._pricing = Pricing.of(conditions, scheme)
        self._price = prices.Price("ecrecover", gas.ECRECOVER_GAS, 0, TRANSFER.signature_bytes)
        if scheme:
            self._price = prices.verification_price(conditions, scheme)
        self._transfer = self._pricing.costs(TRANSFER)
        by_bytes = self._block.max_bytes // self._transfer.size_bytes
        self._transfers = min(self._block.gas_limit // self._transfer.gas, by_bytes)
        self._signed_bytes = self._price.signature_bytes
        if self._scenario.signature.key != "stored":
            self._signed_bytes += self._price.key_bytes

    def blocks(self) -> tuple[Row, Row]:
        if self._pricing.is_proven:
            return self._proven_blocks()
        return self._most_checks(), self._most_bytes()

    def _row(self, filled_with: str, checks: int, size_bytes: int, threads: float) -> Row:
        time, node = worst_time(self._profile), self._scenario.node
        if self._pricing.is_proven:
            time = WorstTime(self._scenario.aggregation.verify_ms, "the block's proof")
        verify_ms = (1 if self._pricing.is_proven else checks) * time.check_ms
        return self._prices() | {
            "filled_with": filled_with,
            "checks": checks,
            "size_bytes": min(size_bytes, self._block.max_bytes),
            "check_ms": time.check_ms,
            "time_basis": time.basis,
            "verify_ms": verify_ms,
            "validation_ms": verify_ms / min(threads, speedup(node, self._profile)) / node.speed,
        }

    def _prices(self) -> Row:
        row: Row = {"charge": self._price.gas, "charge_unit": "gas"}
        if self._pricing.is_proven:
            return row
        overhead = WARM_CALL_GAS * self._price.calls

        def parity(own_ms: float, today_ms: float) -> int:
            whole = (gas.ECRECOVER_GAS + WARM_CALL_GAS) * own_ms / max(today_ms, 1e-9)
            return max(0, math.ceil(round(whole, 9)) - overhead)

        slow_ms = (worst_time(profile).check_ms for profile in (self._profile, self._recover))
        mean_ms = self._profile.verify.mean_ms, self._recover.verify.mean_ms
        return row | {"parity_charge": parity(*slow_ms), "parity_charge_at_mean": parity(*mean_ms)}

    def _most_checks(self) -> Row:
        if not self._price.calls:  # Only a transaction's own signature is checked.
            return self._row(
                "checks", self._transfers, self._transfers * self._signed_bytes, math.inf
            )
        checks = self._block.gas_limit // (self._price.gas + WARM_CALL_GAS * self._price.calls)
        # Calls in one transaction run one after another, and it can be as large as the cap.
        txs = max(1, self._block.gas_limit / self._block.max_tx_gas)
        return self._row("checks", checks, math.ceil(txs) * self._transfer.size_bytes, txs)

    def _most_bytes(self) -> Row:
        """Bytes that do not compress, without the transactions' envelopes."""
        rules, pricing = self._scenario.gas, self._scenario.signature.bytes
        if pricing == "free" and not self._pricing.is_today:
            return self._row(
                "bytes", self._transfers, self._transfers * self._signed_bytes, math.inf
            )
        byte_gas = max(gas.NONZERO_BYTE_GAS, rules.floor_nonzero_byte)
        zero_gas = max(gas.ZERO_BYTE_GAS, rules.floor_zero_byte)
        if pricing == "eip-8141" and not self._pricing.is_today:
            byte_gas = zero_gas = gas.FRAME_FLOOR_BYTE_GAS
        txs = math.ceil(self._block.gas_limit / self._block.max_tx_gas)
        row = self._row("bytes", txs, self._block.gas_limit // byte_gas, math.inf)
        return row | {
            "size_of_zeros_bytes": min(self._block.gas_limit // zero_gas, self._block.max_bytes)
        }

    def _proven_blocks(self) -> tuple[Row, Row]:
        """One triple is enough to bring the largest proof, beside a block full of calldata."""
        triples = self._block.gas_limit // self._price.gas
        triple_bytes = gas.TRIPLE_ZERO_BYTES + gas.TRIPLE_NONZERO_BYTES
        calldata_bytes = self._block.gas_limit // gas.FRAME_FLOOR_BYTE_GAS
        return (
            self._row("checks", triples, gas.MAX_PROOF_BYTES + triples * triple_bytes, 1),
            self._row("bytes", 1, gas.MAX_PROOF_BYTES + calldata_bytes, 1),
        )


def _late_share(slot: Slot, spare_s: Floats) -> float:
    """Of the nodes, when each has this long for the block's release."""
    if not (slot.release_s and slot.release_spread):
        return float(np.mean(spare_s < slot.release_s))
    from scipy.special import ndtr

    deviations = np.log(np.maximum(spare_s, 1e-9) / slot.release_s) / slot.release_spread
    return float(np.mean(ndtr(-deviations)))


def relay_of(conditions: EthereumConditions, nodes: Nodes, block: Row) -> Row:
    scenario, slot = conditions.scenario, conditions.scenario.slot
    wire_bytes = block["size_bytes"] + costs.block_costs(scenario, False).wire_bytes
    figures = []
    for proposer in range(min(PROPOSERS, scenario.gossip.proposers, scenario.network.nodes)):
        spread_s, validated_s = nodes.when_idle(proposer, wire_bytes, block["validation_ms"] / 1e3)
        ready_s = validated_s if slot.validation_before_deadline else spread_s
        spare_s = np.minimum(slot.deadline_s - ready_s, slot.seconds - validated_s)
        figures.append((np.quantile(spread_s, 0.9), _late_share(slot, spare_s)))
    most_s, late_rate = np.mean(figures, axis=0).tolist()
    is_extrapolated = wire_bytes > scenario.gossip.measured_up_to_bytes
    return {"propagation_p90_s": most_s, "late_rate": late_rate, "extrapolated": is_extrapolated}
