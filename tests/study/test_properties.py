"""What must hold under any rules, in any conditions, for any scheme."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import pqcinblock
from support import SMALL, SMALL_ETHEREUM, chain_of, profile

SHARED_RULES = {"adoption": st.sampled_from([0.3, 1.0]), "hybrid": st.booleans()}
RULES = {
    "bitcoin": {
        "block.weight_limit": st.integers(500_000, 40_000_000),
        "block.reserved_weight": st.integers(0, 100_000),
        "block.witness_discount": st.floats(0.25, 16),
        "spend.type": st.sampled_from(["p2mr", "key"]),
        "spend.sharing": st.sampled_from(["none", "same-key", "transaction"]),
        "spend.check_cost": st.integers(10, 5000),
        "aggregation.mode": st.sampled_from(["none", "block-proof"]),
        "mining.interval_s": st.integers(60, 900),
    },
    "ethereum": {
        "block.gas_limit": st.integers(20_000_000, 300_000_000),
        "block.max_bytes": st.integers(500_000, 20_000_000),
        "block.max_tx_gas": st.integers(5_000_000, 60_000_000),
        "block.parallel_execution": st.booleans(),
        "block.access_list_bytes": st.integers(0, 100_000),
        "gas.base": st.integers(10_000, 30_000),
        "gas.floor_nonzero_byte": st.integers(0, 100),
        "gas.state_byte": st.sampled_from([0, 1530]),
        "gas.meters_state": st.booleans(),
        "gas.cold_account": st.integers(0, 9000),
        "signature.key": st.sampled_from(["carried", "stored"]),
        "signature.bytes": st.sampled_from(["calldata", "eip-8141", "free"]),
        "signature.verify_gas": st.sampled_from(
            ["auto", "rate", "evm", "eip-8164", 100, 2 * 10**7]
        ),
        "aggregation.mode": st.sampled_from(["none", "block-proof"]),
        "slot.seconds": st.integers(6, 24),
        "slot.deadline_s": st.integers(2, 6),
    },
    "solana": {
        "block.interval_s": st.floats(0.1, 2),
        "block.max_bytes": st.integers(100_000, 10**8),
        "block.max_compute": st.integers(10**6, 10**9),
        "block.max_scheme_txs": st.integers(0, 5000),
        "transaction.max_bytes": st.integers(1232, 20_000),
        "signature.key": st.sampled_from(["carried", "stored"]),
    },
}
CONDITIONS = {
    "bitcoin": {"node.threads": st.integers(1, 16), "node.tx_us": st.integers(0, 500)},
    "ethereum": {
        "node.threads": st.integers(1, 16),
        "node.execution_mgas_per_s": st.integers(5, 900),
    },
    "solana": {"node.threads": st.integers(1, 16), "transaction.base_bytes": st.integers(50, 900)},
}
SMALLER = {"bitcoin": SMALL, "ethereum": SMALL_ETHEREUM, "solana": {}}


@st.composite
def cases(draw):
    """A chain, its conditions, changes to its rules, and a scheme that those cover."""
    name = draw(st.sampled_from(list(RULES)))
    conditions = SMALLER[name] | draw(st.fixed_dictionaries({}, optional=CONDITIONS[name]))
    rules = draw(st.fixed_dictionaries({}, optional=RULES[name] | SHARED_RULES))
    verify_ms = draw(st.floats(0.005, 5))
    made_up = st.builds(
        profile, st.just("Mine"), st.just(verify_ms), st.integers(32, 3000), st.integers(64, 9000)
    )
    scheme = draw(
        made_up | st.sampled_from([profile(n, verify_ms) for n in ("ML-DSA-44", "Falcon-512")])
    )
    chain = chain_of(name, conditions | rules, small=False)
    assume(chain.covers(scheme))
    return chain, conditions, rules, scheme


@settings(max_examples=25)
@given(cases())
def test_today_is_the_same_under_any_change_of_rules(case):
    chain, conditions, _, scheme = case
    usual = chain_of(chain.scenario.chain, conditions, small=False)
    today = chain.subjects([scheme])[0].chain
    first, second = (
        (each.simulate([None], range(1)), each.worst_blocks(None), each.details(None))
        for each in (today, usual)
    )
    np.testing.assert_equal(first, second)


@given(cases())
def test_a_worst_block_is_at_least_as_bad_as_an_ordinary_one_and_as_todays_signatures(case):
    chain, _, _, scheme = case
    slowest, largest = chain.worst_blocks(scheme)
    classical_slowest, classical_largest = chain.worst_blocks(None)
    assert slowest["verify_ms"] >= classical_slowest["verify_ms"]
    assert slowest["validation_ms"] >= classical_slowest["validation_ms"]
    assert largest["size_bytes"] >= classical_largest["size_bytes"]
    figures = chain.replicator(scheme)(0)
    assert not largest["size_bytes"] < 0.999 * figures.get("full_block_bytes", 0)
    # A simulated block is at most full, but its transactions are a sample.
    assert not slowest["verify_ms"] < 0.9 * figures.get("verify_ms", 0)
    assert not slowest["validation_ms"] < 0.9 * figures.get("validation_ms", 0)


def assert_ranges_hold(table, column):
    known = table.dropna(subset=["range_low", "range_high"])
    slack = 1e-9 * known[column].abs()
    assert not (known["range_low"] > known[column] + slack).any()
    assert not (known["range_high"] < known[column] - slack).any()


@settings(max_examples=12)
@given(cases())
def test_commands_agree_and_each_range_holds_its_estimate(case):
    chain, conditions, rules, scheme = case
    columns = {"variant": scheme.name, "mean_sign": 0.1, "mean_verify": scheme.verify.mean_ms}
    sizes = {"public_key_bytes": scheme.public_key_bytes, "signature_bytes": scheme.signature_bytes}
    times = pd.DataFrame([columns | sizes])
    options = {"model": chain.scenario.chain, "scenario": "mainnet", "set": conditions | rules}

    study = pqcinblock.run(input_file=times, runs_simulator=1, **options)
    means = study.simulation.set_index(["variant", "metric"])["mean"][scheme.name]
    ratios = (
        study.table("simulator/against-today").set_index(["variant", "metric"]).loc[scheme.name]
    )
    proposals, worst = (
        pqcinblock.proposals(times, **options),
        pqcinblock.worst_case(times, **options),
    )
    proposed = proposals.set_index("variant").loc[scheme.name]
    for name in ("capacity_tx_per_s", "full_block_bytes", "lost_rate"):
        assert name not in means or proposed[name] == pytest.approx(means[name])
    if not means["lost_rate"]:
        kept = ratios.loc["capacity_tx_per_s"]
        assert proposed["share_of_today"] == pytest.approx(kept["ratio"])
        assert proposed["share_of_classical"] == pytest.approx(kept["ratio_to_classical"])
        assert proposed["range_low"] == pytest.approx(kept["range_low"])
    assert proposed["cost_per_tx_vs_today"] == pytest.approx(ratios.loc["cost_per_tx", "ratio"])
    own_worst = worst[worst["variant"] == scheme.name]
    assert proposed["worst_verify_ms"] == own_worst["verify_ms"].max()
    assert proposed["worst_size_bytes"] == own_worst["size_bytes"].max()
    swept = pqcinblock.sweep(
        times, {"adoption": [chain.scenario.adoption]}, runs_simulator=1, **options
    )
    assert swept["mean"].tolist() == study.simulation["mean"].tolist()

    assert_ranges_hold(study.simulation, "mean")
    assert_ranges_hold(study.table("simulator/against-today"), "ratio")
    assert_ranges_hold(proposals, "share_of_today")
    assert_ranges_hold(worst, "verify_ms")
    assert_ranges_hold(pqcinblock.cost(times, **options), "vs_today")
