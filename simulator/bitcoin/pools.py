"""Each pool's own stale rate. The smallest has its own connection, and the others are alike."""

from collections.abc import Sequence

import numpy as np

from pqcinblock.chains.bitcoin.scenario import Mining
from pqcinblock.chains.figures import Figures
from pqcinblock.core.records import Floats
from pqcinblock.simulator.bitcoin.relay import Announced, RelayNetwork
from pqcinblock.simulator.shared.mining import pool_stale_rate

SMALL_MINER = "small_miner_stale_rate"


def small_miner_rates(
    mining: Mining, network: RelayNetwork, miner: int, block: Announced, missing_shares: Floats
) -> Figures:
    """With what the nodes are taken to lack of this block, with nothing of it, and with all."""
    small, pools = mining.small_miner, len(mining.shares)
    rival = int(np.argmax(mining.shares)) if miner == small else miner

    def rate(missing: Floats) -> float:
        hears_s = mining.fixed_delay_s or network.validated_s(rival, block, missing)[small]
        is_heard_s = mining.fixed_delay_s or network.validated_s(small, block, missing)[:pools]
        return pool_stale_rate(mining.shares, small, hears_s, is_heard_s, mining.interval_s)

    return {
        SMALL_MINER: rate(missing_shares),
        f"{SMALL_MINER}_known": rate(np.zeros_like(missing_shares)),
        f"{SMALL_MINER}_unknown": rate(np.ones_like(missing_shares)),
    }


def pool_rates(mining: Mining, delays_s: Sequence[Sequence[float]], small_rate: float) -> Figures:
    """`delays_s` are from each block's miner to every pool.

    Where a pool lies is an accident of the model, so they all get the mean delay.
    """
    each_s, shares = np.array(delays_s), np.array(mining.shares)
    weights = np.where(each_s > 0, shares, 0)
    usual_s = mining.fixed_delay_s or (each_s * weights).sum() / (weights.sum() or 1)
    rates = [
        pool_stale_rate(mining.shares, pool, usual_s, usual_s, mining.interval_s)
        for pool in range(shares.size)
    ]
    rates[mining.small_miner] = small_rate
    return {f"stale_rate_pool_{pool}": rate for pool, rate in enumerate(rates, 1)}
