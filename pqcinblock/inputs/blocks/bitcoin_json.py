"""Bitcoin's blocks and transactions as Bitcoin Core, Esplora and bitcoin-etl write them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pqcinblock.core.counts import WITNESS_SCALE, BitcoinCounts, Block
from pqcinblock.core.errors import InputError
from pqcinblock.inputs.blocks import bitcoin_wire as wire
from pqcinblock.inputs.blocks.bitcoin_wire import RawTx
from pqcinblock.inputs.text import located

Fields = Mapping[str, Any]
NO_WITNESS = "bitcoin-etl gives no witnesses, so each SegWit input is taken to have one signature"
# Stand-ins with the shapes of a key spend's witness.
ECDSA_WITNESS = (
    b"\x30\x44\x02\x20" + bytes(32) + b"\x02\x20" + bytes(32) + b"\1",
    b"\2" + bytes(32),
)
SCHNORR_WITNESS = (bytes(64),)
WRAPPED_PROGRAM_BYTES = (23, 35)


def _from_hex(text: str) -> RawTx:
    data = bytes.fromhex(text)
    tx, end = wire.read_tx(data, 0)
    if end != len(data):
        raise ValueError(f"bytes follow its end at offset {end}")
    return tx


def parse_getblock(block: Fields, source: str) -> Block[BitcoinCounts]:
    txs = []
    for index, entry in enumerate(block["tx"] if isinstance(block["tx"], list) else []):
        if not isinstance(entry, dict) or not isinstance(entry.get("hex"), str):
            raise InputError(f"{source}: transaction {index} has no hex; use `getblock HASH 2`")
        try:
            txs.append(wire.reduce_tx(_from_hex(entry["hex"])))
        except ValueError as error:
            raise InputError(f"{source}: transaction {index} is not valid ({error})") from error
    if not txs or block.get("nTx", len(txs)) != len(txs):
        raise InputError(f"{source}: 'tx' lists {len(txs)} transactions, which is not the block's")
    return wire.block_of(str(block.get("height", block.get("hash", source))), txs)


def _hex_of(entry: Fields, *names: str) -> bytes:
    """Bitcoin Core puts a script's hex in an object of its own."""
    value = next((entry[name] for name in names if entry.get(name)), "")
    return bytes.fromhex(value["hex"] if isinstance(value, dict) else value)


def _from_fields(inputs: list[Fields], outputs: list[Fields], is_coinbase: bool) -> RawTx:
    if not inputs or not outputs:
        raise ValueError("a transaction has no inputs or no outputs")
    stacks = (entry.get("witness") or entry.get("txinwitness") or [] for entry in inputs)
    return RawTx(
        is_coinbase or bool(inputs[0].get("is_coinbase") or inputs[0].get("coinbase")),
        [_hex_of(entry, "scriptsig", "scriptSig", "script_hex", "coinbase") for entry in inputs],
        [list(map(bytes.fromhex, stack)) for stack in stacks],
        [_hex_of(entry, "scriptpubkey", "scriptPubKey", "script_hex") for entry in outputs],
    )


def _guessed_witness(script: bytes, entry: Fields, index: int) -> tuple[bytes, ...]:
    if script and (len(script) not in WRAPPED_PROGRAM_BYTES or script[1]):
        return ()
    if "taproot" in str(entry.get("type")):
        return SCHNORR_WITNESS
    return ECDSA_WITNESS[0], b"\2" + index.to_bytes(32)  # No two keys are known to be the same.


def is_transaction(item: Fields) -> bool:
    return item.keys() >= {"vin", "vout"} or item.keys() >= {"inputs", "outputs", "virtual_size"}


@dataclass
class Collector:
    """Gathers single transactions by their block. Without its coinbase, they are only loose."""

    _txs: dict[str, list[tuple[bool, BitcoinCounts]]] = field(default_factory=dict)
    _assumed: dict[str, str] = field(default_factory=dict)
    _sources: dict[str, str] = field(default_factory=dict)

    def add(self, item: Fields, place: str, file_name: str) -> None:
        with located(place):
            height = item.get("block_number", (item.get("status") or {}).get("block_height"))
            label = file_name if height is None else str(height)
            if "vin" in item:
                raw = (
                    _from_hex(item["hex"])
                    if "hex" in item
                    else _from_fields(item["vin"], item["vout"], False)
                )
                tx = wire.reduce_tx(raw)
            else:
                raw, tx = self._from_etl(item, label)
        self._txs.setdefault(label, []).append((raw.is_coinbase, tx))
        self._sources.setdefault(label, file_name)

    def _from_etl(self, item: Fields, label: str) -> tuple[RawTx, BitcoinCounts]:
        is_coinbase = bool(item.get("is_coinbase"))
        inputs = item["inputs"] or [{}] * is_coinbase
        raw, size_bytes = _from_fields(inputs, item["outputs"], is_coinbase), int(item["size"])
        has_witness = int(item["virtual_size"]) < size_bytes
        if has_witness and not any(raw.witnesses) and not is_coinbase:
            guesses = map(_guessed_witness, raw.scripts, inputs, range(len(inputs)))
            raw, self._assumed[label] = raw._replace(witnesses=list(guesses)), NO_WITNESS
        tx = wire.reduce_tx(raw)
        stripped_bytes = (tx.weight - tx.size_bytes) // (WITNESS_SCALE - 1)
        weight = (WITNESS_SCALE - 1) * stripped_bytes + size_bytes
        if is_coinbase:  # Its input is left out.
            weight = WITNESS_SCALE * int(item["virtual_size"])
        return raw, tx._replace(size_bytes=size_bytes, weight=weight)

    def blocks(self) -> list[Block[BitcoinCounts]]:
        blocks = []
        for label, pairs in self._txs.items():
            ordered = sorted(pairs, key=lambda pair: not pair[0])
            make = wire.block_of if ordered[0][0] else wire.loose
            block = make(label, [tx for _, tx in ordered], self._assumed.get(label, ""))
            blocks.append(replace(block, source=self._sources[label]))
        return blocks
