"""A chain of limits, as the registry knows it."""

from collections.abc import Callable, Sequence

from pqcinblock.chains.costs import Capacity, add, times, weighted
from pqcinblock.chains.figures import Figures, Row, names_of_broken
from pqcinblock.chains.limits.costs import LimitsTraffic, tx_costs
from pqcinblock.chains.limits.scenario import LimitsScenario
from pqcinblock.chains.scenario import SECONDS_PER_YEAR
from pqcinblock.chains.schemes import blend_of, lead_of, parts_of, profiles_of, shares_of
from pqcinblock.chains.signers import Signers, speedup
from pqcinblock.chains.worst_blocks import slowest_of, worst_time
from pqcinblock.core.declarations import ChainDeclaration
from pqcinblock.core.keys import Values
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.chain import CapacityChain
from pqcinblock.simulator.limits import metrics


class LimitsChain(CapacityChain[LimitsScenario, None]):
    model, name = "limits", None
    scenario_type = LimitsScenario

    @classmethod
    def declaration(cls, values: Values) -> ChainDeclaration:
        return ChainDeclaration(
            values["chain"],
            cls.model,
            values["title"] or values["chain"],
            metrics.METRICS,
            metrics.CHARTS,
            (metrics.FIT_TABLE,),
            cost_unit="bytes",
            baselines=(values["today.scheme"],),
            caveat=(
                "Only its limits are modelled. There is no network model and no demand, so every "
                "block is full and none is late or lost."
            ),
        )

    def _traffic(self, scheme: Scheme) -> LimitsTraffic:
        shares = shares_of(self.conditions, scheme, self.scenario.adoption)
        return LimitsTraffic(self.scenario, shares)

    def capacity(self, scheme: Scheme) -> Capacity:
        return self._traffic(scheme).capacity

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        figures = self.arithmetic(scheme)
        return lambda _: figures

    def arithmetic(self, scheme: Scheme) -> Figures:
        traffic, interval_s = self._traffic(scheme), self.scenario.block.interval_s
        classical = self.conditions.baselines[self.scenario.today.scheme]
        by_field = {
            "classical_signatures": classical,
            "own_signatures": blend_of(self.conditions, scheme),
        }
        signers = Signers(self.scenario.node, by_field)
        txs = round(traffic.capacity.tx_per_s * interval_s)
        block = add(times(traffic.mean_tx, txs), traffic.per_block)
        verification = signers.verify(block)
        votes = (
            {"commit_bytes": traffic.commit.size_bytes} if self.scenario.validators.count else {}
        )
        return votes | {
            "capacity_tx_per_s": traffic.capacity.tx_per_s,
            "cost_per_tx": traffic.mean_tx.size_bytes,
            "lost_rate": traffic.lost_share,
            "tx_per_block": txs,
            "full_block_bytes": block.size_bytes,
            "block_bytes": block.size_bytes,
            "storage_gb_per_year": block.size_bytes * SECONDS_PER_YEAR / interval_s / 1e9,
            "verify_ms": verification.one_core_ms,
            "verification_load": verification.node_ms / 1e3 / interval_s,
            "sign_ms_per_tx": signers.sign_ms(traffic.mean_tx),
            **signers.energy(block, verification.one_core_ms),
        }

    def details(self, scheme: Scheme) -> dict[str, Row]:
        tx = tx_costs(self.scenario, scheme and lead_of(self.conditions, scheme))
        broken = self._traffic(scheme).broken_limits(tx)
        row = {
            "tx_bytes": tx.size_bytes,
            "tx_compute": tx.compute if self.scenario.block.max_compute else None,
            "fits": not any(broken.values()),
            "limits_broken": names_of_broken(broken),
        }
        return super().details(scheme) | {metrics.FIT_TABLE.name: row}

    def cost_rows(self, scheme: Scheme, tx: None) -> list[Row]:
        """The chain has one transaction, and no model of fees."""
        shares: Sequence[tuple[Scheme, float]] = parts_of(self.conditions, scheme) or [(None, 1)]
        txs = [tx_costs(self.scenario, signer) for signer, _ in shares]
        size_bytes = weighted(txs, [share for _, share in shares]).size_bytes
        broken = map(self._traffic(scheme).broken_limits, txs)
        fits = not any(any(limits.values()) for limits in broken)
        return [{"size_bytes": size_bytes, "cost": size_bytes, "fits": fits}]

    def worst_blocks(self, scheme: Scheme) -> list[Row]:
        """It has no scripts, so its worst block is a full one at the slowest check."""
        today = self.conditions.baselines[self.scenario.today.scheme]
        slowest = slowest_of(profiles_of(self.conditions, scheme))
        traffic, time = LimitsTraffic(self.scenario, [(slowest, 1)]), worst_time(slowest or today)
        txs = round(traffic.capacity.tx_per_s * self.scenario.block.interval_s)
        block, node = add(times(traffic.mean_tx, txs), traffic.per_block), self.scenario.node
        verify_ms = block.own_signatures * time.check_ms
        verify_ms += block.classical_signatures * worst_time(today).check_ms
        row = {
            "checks": round(block.own_signatures + block.classical_signatures),
            "size_bytes": block.size_bytes,
            "check_ms": time.check_ms,
            "time_basis": time.basis,
            "verify_ms": verify_ms,
            "validation_ms": verify_ms / speedup(node, slowest or today) / node.speed,
        }
        return [row | {"filled_with": filling} for filling in ("checks", "bytes")]
