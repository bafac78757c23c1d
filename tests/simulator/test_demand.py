"""Bitcoin's queue against a measured mempool, and the spends that wait too long."""

import numpy as np
import pytest

from pqcinblock.datasets.derive import demand
from pqcinblock.simulator.bitcoin.swings import Swings
from support import chain_of, profile, simulate

WEEKS = {"demand.warm_up_blocks": 144, "demand.settle_blocks": 2016, "blocks": 1}


def test_the_shipped_demand_is_the_fit_to_the_snapshots(data):
    pytest.importorskip("pyarrow", reason="needs the parquet extra")
    values, fitted = chain_of("bitcoin").scenario.values(), demand.fitted(demand.snapshots(data))
    for key, value in fitted.items():
        assert values[key] == pytest.approx(value), key


def test_the_swings_keep_the_mean_demand():
    swings = Swings(chain_of("bitcoin").scenario.demand, np.random.default_rng(0))
    hours = np.array([swings.level_at(3600 * hour) for hour in range(24 * 7 * 100)])
    assert hours.mean() == pytest.approx(1, abs=0.02)
    assert 0.1 < hours.std() < 0.2


def test_todays_payment_waits_about_a_block_and_the_fee_is_the_measured_one():
    today = simulate("bitcoin", None, WEEKS, replications=2)
    assert 8 * 60 < today["confirmation_s"] < 15 * 60
    assert today["next_block_fee_sat_vb"] == pytest.approx(2.05, rel=0.3)


def test_with_an_empty_mempool_41_percent_of_spends_wait_nine_minutes():
    empty = simulate("bitcoin", None, {"demand.tx_per_s": 0.05})
    assert round(100 * empty["exposed_rate"]) == 41


def test_a_queue_exposes_more_spends():
    days = {"demand.warm_up_blocks": 40, "demand.settle_blocks": 288, "demand.overload_blocks": 40}
    today, overloaded = (simulate("bitcoin", scheme, days) for scheme in (None, profile()))
    assert 0.45 < today["exposed_rate"] < 0.65
    assert overloaded["exposed_rate"] > 0.85
