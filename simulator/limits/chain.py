"""A chain of limits, as the registry knows it."""

from collections.abc import Callable, Sequence

from pqcinblock.chains.costs import Capacity, weighted
from pqcinblock.chains.figures import Figures, Row, names_of_broken
from pqcinblock.chains.limits.costs import LimitsTraffic, tx_costs
from pqcinblock.chains.limits.scenario import LimitsScenario
from pqcinblock.chains.scenario import SECONDS_PER_YEAR
from pqcinblock.chains.schemes import blend_of, lead_of, parts_of, shares_of
from pqcinblock.chains.signers import Signers, speedup
from pqcinblock.chains.worst_blocks import WorstBlock, WorstBlocks, ordinary_block, worst_time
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

    def _signers(self, scheme: Scheme) -> Signers:
        by_field = {
            "classical_signatures": self.conditions.baselines[self.scenario.today.scheme],
            "own_signatures": blend_of(self.conditions, scheme),
        }
        return Signers(self.scenario.node, by_field)

    def arithmetic(self, scheme: Scheme) -> Figures:
        traffic, signers = self._traffic(scheme), self._signers(scheme)
        block, interval_s = traffic.full_block, self.scenario.block.interval_s
        figures = (
            {"commit_bytes": traffic.commit.size_bytes} if self.scenario.validators.count else {}
        )
        figures |= {
            "capacity_tx_per_s": traffic.capacity.tx_per_s,
            "cost_per_tx": traffic.mean_tx.size_bytes,
            "lost_rate": traffic.lost_share,
            "tx_per_block": round(traffic.capacity.tx_per_s * interval_s),
            "sign_ms_per_tx": signers.sign_ms(traffic.mean_tx),
        }
        if not traffic.has_valid_blocks:
            return figures
        verification = signers.verify(block)
        return figures | {
            "full_block_bytes": block.size_bytes,
            "block_bytes": block.size_bytes,
            "storage_gb_per_year": block.size_bytes * SECONDS_PER_YEAR / interval_s / 1e9,
            "verify_ms": verification.one_core_ms,
            "verification_load": verification.node_ms / 1e3 / interval_s,
            **signers.energy(block, verification.one_core_ms),
        }

    def own_tables(self, scheme: Scheme) -> dict[str, Row]:
        lead = scheme and lead_of(self.conditions, scheme)
        tx, broken = tx_costs(self.scenario, lead), self._traffic(scheme).broken_limits(lead)
        row = {
            "tx_bytes": tx.size_bytes,
            "tx_compute": tx.compute if self.scenario.block.max_compute else None,
            "fits": not any(broken.values()),
            "limits_broken": names_of_broken(broken),
        }
        return {metrics.FIT_TABLE.name: row}

    def cost_rows(self, scheme: Scheme, tx: None) -> list[Row]:
        """The chain has one transaction. Without a fee of its own, its cost is its size."""
        shares: Sequence[tuple[Scheme, float]] = parts_of(self.conditions, scheme) or [(None, 1)]
        txs = [tx_costs(self.scenario, signer) for signer, _ in shares]
        mean, fees = weighted(txs, [share for _, share in shares]), self.scenario.fee
        limits = [self._traffic(scheme).broken_limits(signer) for signer, _ in shares]
        broken = {name: any(each[name] for each in limits) for name in limits[0]}
        row: Row = {
            "size_bytes": mean.size_bytes,
            "sign_ms": self._signers(scheme).sign_ms(mean),
            "cost": mean.size_bytes,
            "fits": not any(broken.values()),
            "limits_broken": names_of_broken(broken),
        }
        if fees.transaction:
            fee = fees.transaction + mean.own_signatures * fees.scheme_signature
            row |= {"cost": fee, "fee": fee, "fee_unit": fees.unit}
        return [row]

    def attacks(self, scheme: Scheme) -> WorstBlocks:
        """It has no scripts, so its worst block is a full one at the slowest check."""
        today = self.conditions.baselines[self.scenario.today.scheme]
        costs, node = LimitsTraffic(self.scenario, [(scheme, 1)]).full_block, self.scenario.node
        time = worst_time(scheme or today, today)
        verify_ms = costs.own_signatures * time.check_ms
        verify_ms += costs.classical_signatures * worst_time(today, today).check_ms
        checks = round(costs.own_signatures + costs.classical_signatures)
        node_ms = verify_ms / speedup(node, scheme or today) / node.speed
        block = WorstBlock(checks, costs.size_bytes, *time, verify_ms, node_ms)
        return WorstBlocks(block, block)

    def full_block(self, scheme: Scheme) -> WorstBlock:
        costs, signers = self._traffic(scheme).full_block, self._signers(scheme)
        return ordinary_block(signers.count(costs), costs.size_bytes, *signers.verify(costs))
