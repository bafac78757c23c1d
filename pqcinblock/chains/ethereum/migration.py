"""The gas that it takes for Ethereum's active senders to store a key each."""

from pqcinblock.chains.costs import times
from pqcinblock.chains.ethereum import gas
from pqcinblock.chains.ethereum.scenario import EthereumConditions
from pqcinblock.chains.ethereum.signing import signing_of
from pqcinblock.chains.ethereum.traffic import first_transfer_costs, fits, fullness, traffic_of
from pqcinblock.core.records import Scheme

ACTIVE_SENDERS = 54_200_000  # Of six months to June 2026 (EIP-8131's impact report).


def accounts_per_block(conditions: EthereumConditions, scheme: Scheme) -> float:
    """At the gas target. Each sends one transfer, which is its key's first use."""
    transfer = first_transfer_costs(signing_of(conditions, scheme))
    if not fits(conditions.scenario, transfer):
        return 0.0
    room = traffic_of(conditions, scheme).room
    target = times(room, 1 / gas.ELASTICITY)._replace(size_bytes=room.size_bytes)
    return 1 / fullness(transfer, target)
