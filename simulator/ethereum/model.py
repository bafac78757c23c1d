"""Simulates Ethereum under one scheme, and turns its slots into metrics."""

import math

from pqcinblock.records import SignatureProfile
from pqcinblock.simulator.ethereum import mix
from pqcinblock.simulator.ethereum.slots import Beacon
from pqcinblock.simulator.node import VerificationTimes, speedup
from pqcinblock.simulator.parameters import SECONDS_PER_YEAR
from pqcinblock.simulator.task import Metrics


def signers(
    setting: mix.EthereumSetting, profile: SignatureProfile | None
) -> dict[int, SignatureProfile]:
    """The scheme behind each column of signature counts."""
    today = {mix.ECDSA_SIGNATURES: setting.baselines.recover}
    return today | ({mix.OWN_SIGNATURES: profile} if profile else {})


class EthereumModel:
    """`profile` is None for the chain as it is today."""

    def __init__(self, setting: mix.EthereumSetting, profile: SignatureProfile | None) -> None:
        self._setting, self._mix = setting, mix.build_mix(setting, profile)
        node = setting.scenario.node
        self._signers = [
            (column, s, VerificationTimes(s.verify, setting.stream("times")), speedup(node, s))
            for column, s in signers(setting, profile).items()
        ]

    def replicate(self, replication: int) -> Metrics:
        scenario, mean = self._setting.scenario, self._mix.mix.mean
        sign_ms = sum(mean[column] * signer.sign_ms for column, signer, _, _ in self._signers)
        metrics = {
            "capacity_tx_per_s": self._mix.capacity_tx_per_s,
            "cost_per_tx": mean[mix.GAS] + mean[mix.STATE_GAS],
            "gas_base": mean[mix.GAS] - mean[mix.BYTES_GAS] - mean[mix.VERIFY_GAS],
            "gas_bytes": mean[mix.BYTES_GAS] + mean[mix.STATE_GAS],
            "gas_verification": mean[mix.VERIFY_GAS],
            "sign_ms_per_tx": sign_ms,
        }
        if not self._mix.fits:
            return metrics | {"tx_per_block": 0, "tx_per_s": 0, "confirmation_s": math.inf}
        beacon = Beacon(self._setting, self._mix, self._signers, replication)
        beacon.run()
        duration_s, totals = scenario.blocks * scenario.slot.seconds, beacon.amounts
        blocks, txs = beacon.confirmed or math.nan, totals[mix.TXS]
        extra_bytes = scenario.block.consensus_bytes + scenario.block.access_list_bytes
        chain_bytes = totals[mix.BYTES] + beacon.confirmed * extra_bytes
        gb_per_year = SECONDS_PER_YEAR / duration_s / 1e9
        metrics |= {
            "tx_per_block": txs / blocks,
            "tx_per_s": txs / duration_s,
            "priced_out_rate": max(0, 1 - txs / duration_s / scenario.demand.tx_per_s),
            "block_gas": totals[mix.GAS] / blocks,
            "block_bytes": chain_bytes / blocks,
            "confirmation_s": sign_ms / 1e3 + beacon.wait_s / txs if txs else math.inf,
            "missed_rate": 1 - beacon.confirmed / scenario.blocks,
            "orphaned_rate": (beacon.proposed - beacon.confirmed) / scenario.blocks,
            "storage_gb_per_year": chain_bytes * gb_per_year,
            "key_state_gb_per_year": totals[mix.STATE_BYTES] * gb_per_year,
        }
        return metrics | {name: total / beacon.proposed for name, total in beacon.figures.items()}
