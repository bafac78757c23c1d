"""What one Ethereum transaction costs under one scheme."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pqcinblock.core.counts import EthereumCounts
from pqcinblock.core.records import Scheme
from pqcinblock.simulator.costs import Amount
from pqcinblock.simulator.ethereum import gas
from pqcinblock.simulator.ethereum.prices import changes_nothing, verification_price
from pqcinblock.simulator.ethereum.scenario import EthereumConditions, GasRules, SignatureRules
from pqcinblock.simulator.shared import proofs

SENDER_BYTES = 21  # An address in RLP: without recovery, a stored key needs one.
TRANSFER = EthereumCounts(gas_used=21_000, size_bytes=114, signature_bytes=67, moves_value=1)
FIRST_TRANSFER = TRANSFER._replace(is_new_account=1, is_first_of_sender=1)


class EthereumCosts(NamedTuple):
    txs: Amount = 0
    gas: Amount = 0
    state_gas: Amount = 0
    """Metered apart under EIP-8037."""
    size_bytes: Amount = 0
    """In the execution block, which `block.max_bytes` limits."""
    outside_bytes: Amount = 0
    """Beside the execution block: the beacon block and the access list."""
    wire_bytes: Amount = 0
    """Both of those, compressed."""
    relay_bytes: Amount = 0
    """In the mempool, where a signature that a proof will replace is still whole."""
    stored_key_bytes: Amount = 0
    executed_gas: Amount = 0
    """The gas that takes a node time to execute."""
    bytes_gas: Amount = 0
    verify_gas: Amount = 0
    own_signatures: Amount = 0
    proven_signatures: Amount = 0
    ecdsa_signatures: Amount = 0
    proofs: Amount = 0


class KeyCosts(NamedTuple):
    """What a transaction's public keys add to it."""

    carried_bytes: int = 0
    stored_bytes: int = 0
    gas: int = 0
    state_gas: int = 0
    named_senders: int = 0


@dataclass(frozen=True)
class Pricing:
    """Gives the costs of any transaction under one scheme. It holds all that they depend on."""

    rules: GasRules
    signature: SignatureRules
    compression: float
    hybrid: bool
    is_today: bool = True
    key_bytes: int = 0
    signature_bytes: int = 0
    verify_gas: int = 0
    is_proven: bool = False

    @classmethod
    def of(cls, conditions: EthereumConditions, scheme: Scheme) -> "Pricing":
        scenario = conditions.scenario
        today = cls(scenario.gas, scenario.signature, scenario.gossip.compression, scenario.hybrid)
        if scheme is None or changes_nothing(scheme):
            return today
        price = verification_price(conditions, scheme)
        return replace(
            today,
            is_today=False,
            key_bytes=price.key_bytes,
            signature_bytes=price.signature_bytes,
            verify_gas=price.gas,
            is_proven=scenario.aggregation.is_on and proofs.is_proven(scheme),
        )

    @property
    def _byte_pricing(self) -> str:
        if self.is_today:
            return "calldata"
        return "eip-8141" if self.is_proven else self.signature.bytes

    def costs(self, tx: EthereumCounts) -> EthereumCosts:
        """Of many transactions, if the fields are arrays."""
        signatures = 1 + tx.authorisations
        own = 0 if self.is_today else signatures
        keeps_ecdsa = self.is_today or self.hybrid
        proven = own * self.is_proven
        keys = KeyCosts(named_senders=proven) if self.is_proven else self._keys(tx, own)
        witness = gas.Witness(
            size_bytes=(own - proven) * self.signature_bytes + keys.carried_bytes,
            verify_gas=(own - proven) * self.verify_gas,
            storage_gas=keys.gas,
            keeps_ecdsa=keeps_ecdsa,
            triples=proven,
        )
        charge = gas.charge(tx, self.rules, self._byte_pricing, witness)
        random_bytes = witness.size_bytes + SENDER_BYTES * keys.named_senders
        random_bytes += gas.TRIPLE_NONZERO_BYTES * proven
        if keeps_ecdsa:
            random_bytes += tx.signature_bytes
        other_bytes = tx.size_bytes - tx.signature_bytes + gas.TRIPLE_ZERO_BYTES * proven
        return EthereumCosts(
            txs=1,
            gas=sum(charge),
            state_gas=keys.state_gas,
            size_bytes=other_bytes + random_bytes,
            wire_bytes=other_bytes / self.compression + random_bytes,
            relay_bytes=other_bytes
            + random_bytes
            + proven * (self.key_bytes + self.signature_bytes),
            stored_key_bytes=keys.stored_bytes,
            executed_gas=gas.MINED_BASE_GAS + gas.execution_gas(tx),
            bytes_gas=charge.bytes,
            verify_gas=charge.verification,
            own_signatures=own - proven,
            proven_signatures=proven,
            ecdsa_signatures=signatures if keeps_ecdsa else 0,
        )

    def _keys(self, tx: EthereumCounts, count: int) -> KeyCosts:
        rules, signature, key_bytes = self.rules, self.signature, self.key_bytes
        if signature.key != "stored" or self.is_today:
            return KeyCosts(carried_bytes=count * key_bytes)
        read_gas = gas.key_read_gas(key_bytes, rules, signature)
        by_new_accounts = signature.first_use == "new-accounts"
        stores = (tx.is_new_account if by_new_accounts else tx.is_first_of_sender) > 0
        write = gas.key_write_gas(key_bytes, rules, signature, tx.is_new_account > 0)
        return KeyCosts(
            carried_bytes=stores * key_bytes,
            stored_bytes=stores * key_bytes,
            gas=stores * write.execution + (count - stores) * read_gas,
            state_gas=stores * write.state,
            named_senders=count - stores,
        )
