"""A chain of limits, as the registry knows it."""

from collections.abc import Callable

from pqcinblock.declarations import ChainDeclaration
from pqcinblock.keys import Values
from pqcinblock.records import Scheme
from pqcinblock.simulator.chain import CapacityChain, Figures, Row, names_of_broken
from pqcinblock.simulator.costs import Capacity, Signers, add
from pqcinblock.simulator.limits import metrics
from pqcinblock.simulator.limits.costs import LimitsTraffic, tx_costs
from pqcinblock.simulator.limits.scenario import LimitsScenario
from pqcinblock.simulator.scenario import SECONDS_PER_YEAR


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

    def capacity(self, scheme: Scheme) -> Capacity:
        return LimitsTraffic(self.scenario, scheme).capacity

    def replicator(self, scheme: Scheme) -> Callable[[int], Figures]:
        figures = self._figures(scheme)
        return lambda _: figures

    def _figures(self, scheme: Scheme) -> Figures:
        traffic, interval_s = LimitsTraffic(self.scenario, scheme), self.scenario.block.interval_s
        classical = self.conditions.baselines[self.scenario.today.scheme]
        by_field = {"classical_signatures": classical, "own_signatures": scheme}
        signers = Signers(self.conditions, by_field)
        txs = round(traffic.capacity.tx_per_s * interval_s)
        block = add(traffic.mean_tx.times(txs), traffic.per_block)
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
        }

    def details(self, scheme: Scheme) -> dict[str, Row]:
        tx = tx_costs(self.scenario, scheme)
        broken = LimitsTraffic(self.scenario, scheme).broken_limits(tx)
        row = {
            "tx_bytes": tx.size_bytes,
            "tx_compute": tx.compute if self.scenario.block.max_compute else None,
            "fits": not any(broken.values()),
            "limits_broken": names_of_broken(broken),
        }
        return super().details(scheme) | {metrics.FIT_TABLE.name: row}
