"""What must hold for every design, whichever file defines it."""

import re

import pytest

from pqcinblock.chains.bitcoin import designs as bitcoin
from pqcinblock.chains.bitcoin.weight import ONE_INPUT_TWO_OUTPUTS
from pqcinblock.chains.ethereum import designs as ethereum
from pqcinblock.chains.ethereum.gas import TRANSFER
from support import chain_of, profile

SCHEMES = [profile(name) for name in ("ML-DSA-44", "Falcon-512", "SLH-DSA-SHA2-128s", "P-256")]
FORKS = {"bitcoin": ["mainnet"], "ethereum": ["mainnet", "glamsterdam"]}
SIMPLEST = {"bitcoin": ONE_INPUT_TWO_OUTPUTS, "ethereum": TRANSFER}
CASES = [
    pytest.param(chain, fork, design, id=f"{chain}-{fork}-{design.key}-{design.name}")
    for chain, module in (("bitcoin", bitcoin), ("ethereum", ethereum))
    for fork in FORKS[chain]
    for design in module.DESIGNS
]


@pytest.mark.parametrize(("name", "fork", "design"), CASES)
def test_a_design_prices_the_schemes_that_it_covers_under_each_fork(name, fork, design):
    chain = chain_of(name, {design.key: design.name}, fork)
    covered = list(filter(design.covers, SCHEMES))
    assert covered
    for scheme in covered:
        assert chain.covers(scheme)
        assert 0 < chain.capacity(scheme).tx_per_s < 2 * chain.capacity(None).tx_per_s
        assert all(row["fits"] for row in chain.cost_rows(scheme, SIMPLEST[name]))
        slowest, largest, _ = chain.attacks(scheme)
        assert slowest.checks >= largest.checks > 0
        assert largest.size_bytes >= slowest.size_bytes > 0
    for scheme in SCHEMES:
        assert chain.covers(scheme) == design.covers(scheme)


@pytest.mark.parametrize(("name", "fork", "design"), CASES)
def test_a_design_says_which_version_of_its_source_was_read(name, fork, design):
    assert re.search(r"\b[0-9a-f]{8}\b|\b20\d\d\b", design.source)
