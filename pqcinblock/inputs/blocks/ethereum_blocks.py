"""Ethereum blocks from a node's JSON or from a table, with receipts where there are any."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pqcinblock.core.counts import Block, EthereumCounts
from pqcinblock.inputs.blocks import ethereum_rlp as rlp
from pqcinblock.inputs.blocks.ethereum_dialects import as_node_tx, from_table
from pqcinblock.inputs.blocks.ethereum_rlp import Fields, quantity
from pqcinblock.inputs.text import located

BASE_GAS, GAS_PER_TOKEN, TOKENS_PER_NONZERO_BYTE = 21_000, 4, 4
FLOOR_GAS_PER_TOKEN, FIRST_BLOCK_WITH_FLOOR = 10, 22_431_084  # EIP-7623, from Pectra on.
SET_CODE_TYPE, AUTHORISATION_GAS = 4, 12_500  # EIP-7702, after its refund.
USUAL_AUTHORISATION = {"chainId": 1, "nonce": 0, "address": "00" * 20}
MAX_GAS = 1 << 40
# Of the gas that calls were allowed above their intrinsic cost, the share that they used, in
# the four blocks with receipts that datasets/SOURCES.md lists.
USED_SHARE_OF_ALLOWANCE = 0.37


def _gas(fields: Fields, name: str) -> int:
    gas = quantity(fields, name)
    if gas > MAX_GAS:
        raise ValueError(f"{name} is above the limit of {MAX_GAS}")
    return gas


def least_gas(zero_bytes: int, nonzero_bytes: int, authorisations: int, has_floor: bool) -> int:
    tokens = zero_bytes + TOKENS_PER_NONZERO_BYTE * nonzero_bytes
    intrinsic = GAS_PER_TOKEN * tokens + AUTHORISATION_GAS * authorisations
    return BASE_GAS + max(intrinsic, FLOOR_GAS_PER_TOKEN * tokens * has_floor)


def _has_floor(header: Fields) -> bool:
    """Pectra added `requestsHash`. Without it, the number is taken to be mainnet's."""
    return "requestsHash" in header or quantity(header, "number") >= FIRST_BLOCK_WITH_FLOOR


@dataclass
class _Pending:
    place: str
    header: Fields
    txs: list[tuple[str, Fields]]
    source: str
    is_loose: bool = False


@dataclass
class Collector:
    """Gathers blocks, loose transactions and receipts from several files, then joins them."""

    _blocks: list[_Pending] = field(default_factory=list)
    _etl_blocks: dict[int, _Pending] = field(default_factory=dict)
    _etl_txs: dict[str, Fields] = field(default_factory=dict)
    _table_headers: dict[int, Fields] = field(default_factory=dict)
    _loose: dict[str, _Pending] = field(default_factory=dict)
    _gas_by_hash: dict[str, int] = field(default_factory=dict)

    def add_block(self, block: Fields, place: str, source: str) -> None:
        with located(place):
            if not all(isinstance(tx, dict) for tx in block["transactions"]):
                raise ValueError("only hashes are listed; use eth_getBlockByNumber(number, true)")
            txs = [(f"{place}, transaction {i}", tx) for i, tx in enumerate(block["transactions"])]
            self._blocks.append(_Pending(place, block, txs, source))
            for receipt in block.get("receipts") or []:
                self.add_receipt(receipt, place)

    def add_loose(self, tx: Fields, place: str, source: str) -> None:
        if source not in self._loose:
            header = {"number": tx.get("blockNumber") or FIRST_BLOCK_WITH_FLOOR}
            self._loose[source] = _Pending(place, header, [], source, is_loose=True)
            self._blocks.append(self._loose[source])
        self._loose[source].txs.append((place, tx))

    def add_table_block(self, row: Fields, place: str) -> None:
        with located(place):
            number = quantity(row, "number" if "number" in row else "block_number")
            names = {"gas_used": "gasUsed", "size": "size", "transaction_count": "count"}
            given = {ours: row[n] for n, ours in names.items() if row.get(n) not in (None, "")}
            self._table_headers[number] = given | {"number": number}

    def add_receipt(self, receipt: Fields, place: str) -> None:
        is_etl = "transaction_hash" in receipt
        hash_name, gas_name = (
            ("transaction_hash", "gas_used") if is_etl else ("transactionHash", "gasUsed")
        )
        with located(place):
            self._gas_by_hash[receipt[hash_name].casefold()] = _gas(receipt, gas_name)

    def add_table_transaction(self, row: Fields, place: str, source: str) -> None:
        tx = from_table(row)
        with located(place):
            number = quantity(row, "block_number")
            if "hash" in tx:
                earlier = self._etl_txs.setdefault(tx["hash"].casefold(), tx)
                if earlier is not tx:
                    raise ValueError(f"the transaction {tx['hash']} is listed twice")
        if number not in self._etl_blocks:
            self._etl_blocks[number] = _Pending(place, {"number": number}, [], source)
            self._blocks.append(self._etl_blocks[number])
        self._etl_blocks[number].txs.append((place, tx))

    def blocks(self) -> list[Block[EthereumCounts]]:
        for number, pending in self._etl_blocks.items():
            header = self._table_headers.get(number, {})
            with located(pending.place):  # The block's totals are no use for a part of it.
                if header and quantity({"count": len(pending.txs), **header}, "count") == len(
                    pending.txs
                ):
                    pending.header = header
        return [self._join(pending) for pending in self._blocks]

    def unmatched_blocks(self) -> int:
        """Rows of a blocks table whose transactions are absent, or only there in part."""
        joined = {n for n, block in self._etl_blocks.items() if len(block.header) > 1}
        return sum(
            str(h.get("count")) != "0" for n, h in self._table_headers.items() if n not in joined
        )

    def unmatched_receipts(self) -> int:
        given = {str(tx.get("hash")).casefold() for block in self._blocks for _, tx in block.txs}
        return len(self._gas_by_hash.keys() - given)

    def _join(self, pending: _Pending) -> Block[EthereumCounts]:
        senders: set[bytes] = set()
        header, lacks_authorisations = pending.header, False
        with located(pending.place):
            has_floor = _has_floor(header)
        txs, allowances, body_bytes = [], [], 0
        for place, fields in pending.txs:
            with located(place):
                fields = as_node_tx(fields)
                tx_type = quantity(fields, "type") if fields.get("type") is not None else 0
                if tx_type == SET_CODE_TYPE and not fields.get("authorizationList"):
                    fields = {**fields, "authorizationList": [USUAL_AUTHORISATION]}
                    lacks_authorisations = True
                tx, allowance = self._reduce(fields, tx_type, senders, has_floor)
            txs.append(tx)
            allowances.append(allowance)
            body_bytes += rlp.wrapped(tx.size_bytes) if tx_type else tx.size_bytes
        with located(pending.place):
            txs, assumed = _share_unknown_gas(txs, allowances, header)
            if lacks_authorisations:
                assumed.append("a type 4 transaction has one authorisation, the least that it can")
            if any("from" not in fields for _, fields in pending.txs) and not pending.is_loose:
                assumed.append("no senders are given, so each transaction has its own")
            if pending.is_loose:
                size_bytes = sum(tx.size_bytes for tx in txs)
            elif "stateRoot" in header and not header.get("uncles"):
                size_bytes = rlp.block_bytes(header, body_bytes)
            elif "size" in header:
                size_bytes = _gas(header, "size")
            else:
                size_bytes = body_bytes
                is_signed = all("r" in fields for _, fields in pending.txs)
                more = "" if is_signed else " and access lists, and take 67 B a signature"
                assumed.append(f"sizes leave out the header{more}")
            label = pending.source if pending.is_loose else str(quantity(header, "number"))
        return Block(
            "ethereum", label, size_bytes, txs, "; ".join(assumed), pending.is_loose, pending.source
        )

    def _reduce(
        self, fields: Fields, tx_type: int, senders: set[bytes], has_floor: bool
    ) -> tuple[EthereumCounts, int | None]:
        """Without a receipt: the intrinsic gas, and how much more the transaction may have used."""
        calldata = rlp.data(fields["input"])
        zero_bytes = calldata.count(0)
        nonzero_bytes = len(calldata) - zero_bytes
        authorisations = fields.get("authorizationList") or []
        gas_used = self._gas_by_hash.get(str(fields.get("hash")).casefold())
        gas_used = _gas(fields, "gasUsed") if "gasUsed" in fields else gas_used
        allowance = None
        if gas_used is None:
            gas_used = least_gas(zero_bytes, nonzero_bytes, len(authorisations), has_floor)
            is_transfer = not calldata and not authorisations
            allowance = 0 if is_transfer else max(0, _gas(fields, "gas") - gas_used)
        sender = rlp.data(fields.get("from"))
        tx = EthereumCounts(
            gas_used=gas_used,
            size_bytes=rlp.tx_bytes(fields, tx_type),
            signature_bytes=rlp.signature_bytes(fields, tx_type == 0)
            + sum(map(rlp.signature_bytes, authorisations)),
            zero_bytes=zero_bytes,
            nonzero_bytes=nonzero_bytes,
            authorisations=len(authorisations),
            moves_value=int(quantity(fields, "value") > 0),
            is_new_account=int(quantity(fields, "nonce") == 0),
            is_first_of_sender=int(not sender or sender not in senders),
        )
        senders.add(sender)
        return tx, allowance


def _share_unknown_gas(
    txs: Sequence[EthereumCounts], allowances: Sequence[int | None], header: Fields
) -> tuple[list[EthereumCounts], list[str]]:
    if all(allowance is None for allowance in allowances):
        return list(txs), []
    weights = [allowance or 0 for allowance in allowances]
    if "gasUsed" in header:
        rest = max(0, _gas(header, "gasUsed") - sum(tx.gas_used for tx in txs))
        weights = weights if any(weights) else [int(a is not None) for a in allowances]
        assumed = "no receipts, so the block's gas is shared among its calls by their gas limits"
    else:
        rest = round(USED_SHARE_OF_ALLOWANCE * sum(weights))
        assumed = (
            f"no gas used is given, so calls use their intrinsic gas and "
            f"{USED_SHARE_OF_ALLOWANCE:.0%} of the rest of their limit"
        )
    shared, remaining_weight = [], sum(weights)
    for tx, weight in zip(txs, weights, strict=True):
        extra = rest * weight // remaining_weight if weight else 0
        rest, remaining_weight = rest - extra, remaining_weight - weight
        shared.append(tx._replace(gas_used=tx.gas_used + extra))
    return shared, [assumed]
