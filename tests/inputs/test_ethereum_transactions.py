"""A block with each type of transaction, laid out here from the EIPs, in each tool's form."""

import contextlib
import json
from pathlib import Path

import pandas as pd
import pytest
import rlp
from hypothesis import given
from hypothesis import strategies as st

from pqcinblock.core.errors import InputError
from pqcinblock.inputs.blocks.files import read_blocks

NUMBER, GAS_LIMIT, PRICE, TIP, VALUE = 25_000_000, 90_000, 9 * 10**9, 10**9, 10**18
TO, SENDER, SLOT, CALLDATA = b"\x11" * 20, b"\x22" * 20, b"\1" * 32, b"\xa9\0\0\5\0"
R, S = 2**256 - 5, 2**247  # They take 33 and 32 bytes in RLP.
CALL, SIGNATURE, ACCESSES = [GAS_LIMIT, TO, VALUE, CALLDATA], [1, R, S], [[TO, [SLOT]]]
RAW_TXS = [
    rlp.encode([0, PRICE, *CALL, 38, R, S]),
    b"\1" + rlp.encode([1, 1, PRICE, *CALL, ACCESSES, *SIGNATURE]),
    b"\2" + rlp.encode([1, 2, TIP, PRICE, *CALL, ACCESSES, *SIGNATURE]),
    b"\3" + rlp.encode([1, 3, TIP, PRICE, *CALL, ACCESSES, 7, [SLOT], *SIGNATURE]),
    b"\4" + rlp.encode([1, 4, TIP, PRICE, *CALL, ACCESSES, [[1, TO, 9, *SIGNATURE]], *SIGNATURE]),
]
GAS_USED = [22_000, 30_000, 31_000, 32_000, 60_000]
HEADER = {
    **dict.fromkeys(["parentHash", "sha3Uncles"], SLOT),
    "miner": TO,
    **dict.fromkeys(["stateRoot", "transactionsRoot", "receiptsRoot"], SLOT),
    "logsBloom": bytes(256),
    "difficulty": 0,
    "number": NUMBER,
    "gasLimit": 60_000_000,
    "gasUsed": sum(GAS_USED),
    "timestamp": 1_780_000_000,
    "extraData": b"",
    "mixHash": SLOT,
    "nonce": bytes(8),
    "baseFeePerGas": TIP,
    "withdrawalsRoot": SLOT,
}
RAW_BLOCK = rlp.encode(
    [list(HEADER.values()), [rlp.decode(RAW_TXS[0]), *RAW_TXS[1:]], [], [[1, 2, TO, 300]]]
)


def node_tx(tx_type):
    """Its nonce is its type. As some nodes do, it gives fields that the type has no use for."""
    signature = {"v": 1, "r": R, "s": S}
    return signature | {
        "type": tx_type,
        "nonce": tx_type,
        "chainId": 1,
        "v": 1 if tx_type else 38,
        "hash": bytes([tx_type]) * 32,
        "from": SENDER,
        "to": TO,
        "value": VALUE,
        "gas": GAS_LIMIT,
        "input": CALLDATA,
        "gasPrice": PRICE,
        "maxFeePerGas": PRICE,
        "maxPriorityFeePerGas": TIP,
        "maxFeePerBlobGas": 7,
        "blobVersionedHashes": [SLOT],
        "accessList": [{"address": TO, "storageKeys": [SLOT]}],
        "authorizationList": [{"chainId": 1, "address": TO, "nonce": 9} | signature],
    }


def as_json(value, number=hex, prefix="0x"):
    def written(item):
        if isinstance(item, dict):
            return {name: written(each) for name, each in item.items()}
        if isinstance(item, list):
            return list(map(written, item))
        if isinstance(item, bytes):
            return prefix + item.hex()
        return number(item) if isinstance(item, int) else item

    return json.dumps(written(value))


NODE_TXS = list(map(node_tx, range(5)))
WITHDRAWAL = {"index": 1, "validatorIndex": 2, "address": TO, "amount": 300}
BLOCK = HEADER | {"transactions": NODE_TXS, "withdrawals": [WITHDRAWAL]}
VIEM_TYPES = ["legacy", "eip2930", "eip1559", "eip4844", "eip7702"]
VIEM_TXS = [
    tx | {"type": VIEM_TYPES[tx["type"]], "v": tx["v"] if not tx["type"] else 28} for tx in NODE_TXS
]
WEB3_TXS = [tx | {"r": R.to_bytes(32), "s": S.to_bytes(32)} for tx in NODE_TXS]
BEACON_PAYLOAD = {"block_number": NUMBER, "gas_used": sum(GAS_USED), "transactions": RAW_TXS}
WHOLE_BLOCKS = {
    "node": as_json(BLOCK),
    "viem": as_json(BLOCK | {"transactions": VIEM_TXS}, number=str),
    "web3.py": as_json(BLOCK | {"transactions": WEB3_TXS}, number=int, prefix=""),
    "rlp": RAW_BLOCK.hex(),
}
PAYLOADS = {
    "engine": as_json({"blockNumber": NUMBER, "gasUsed": sum(GAS_USED), "transactions": RAW_TXS}),
    "beacon": as_json({"data": {"message": {"body": {"execution_payload": BEACON_PAYLOAD}}}}, str),
}
ETL_ROW = {
    "hash": "0xab",
    "block_number": NUMBER,
    "transaction_type": 2,
    "nonce": 2,
    "value": VALUE,
    "from_address": SENDER.hex(),
    "to_address": f"0x{TO.hex()}",
    "input": f"0x{CALLDATA.hex()}",
    "gas": GAS_LIMIT,
    "max_fee_per_gas": PRICE,
    "max_priority_fee_per_gas": TIP,
    "max_fee_per_blob_gas": "NULL",
}
ETL_CSV = pd.DataFrame([ETL_ROW]).to_csv(index=False)
FORMS = WHOLE_BLOCKS | PAYLOADS


def read(*contents):
    paths = [Path(f"file-{number}") for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_blocks(paths).blocks


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_bytes_and_counts(form):
    (block,) = read(FORMS[form])
    assert [tx.serialise() for tx in block.real_txs] == RAW_TXS
    assert [tx.size_bytes for tx in block.txs] == list(map(len, RAW_TXS))
    assert [tx.signature_bytes for tx in block.txs] == [66, 66, 66, 66, 132]
    assert {(tx.zero_bytes, tx.nonzero_bytes) for tx in block.txs} == {(3, 2)}
    assert (block.label, sum(tx.gas_used for tx in block.txs)) == (str(NUMBER), 175_000)
    assert (block.size_bytes == len(RAW_BLOCK)) == (form in WHOLE_BLOCKS)


def test_receipts_give_each_transaction_its_gas():
    receipts = [{"transactionHash": bytes([n]) * 32, "gasUsed": GAS_USED[n]} for n in range(5)]
    (block,) = read(as_json(receipts), FORMS["node"])
    assert ([tx.gas_used for tx in block.txs], block.assumed) == (GAS_USED, "")
    assert [tx.is_first_of_sender for tx in block.txs] == [1, 0, 0, 0, 0]


def test_a_raw_transaction_is_read_alone_and_without_its_blobs():
    with_blobs = b"\3" + rlp.encode([rlp.decode(RAW_TXS[3][1:]), [bytes(500)], [SLOT], [SLOT]])
    (loose,) = read(RAW_TXS[0] + with_blobs)
    assert [tx.serialise() for tx in loose.real_txs] == [RAW_TXS[0], RAW_TXS[3]]


def cryo_parquet():
    renamed = {"hash": "transaction_hash", "gas": "gas_limit", "value": "value_string"}
    row = ETL_ROW | {"gas_used": 31_000, "input": CALLDATA, "to_address": TO}
    return pd.DataFrame([row]).rename(columns=renamed).to_parquet()


@pytest.mark.parametrize(
    "contents",
    [
        [json.dumps(ETL_ROW | {"receipt_gas_used": 31_000})],
        [ETL_CSV, "transaction_hash,gas_used\n0xAB,31000"],
        [ETL_CSV, f"number,gas_used,transaction_count\n{NUMBER},31000,1"],
        [cryo_parquet()],
    ],
    ids=["etl's stream", "with receipts", "with blocks", "cryo"],
)
def test_an_export_gets_a_stand_in_for_its_signature_and_says_so(contents):
    (block,) = read(*contents)
    usual = b"\2" + rlp.encode([1, 2, TIP, PRICE, *CALL, [], 1, R, R])
    assert block.txs[0][:3] == (31_000, len(usual), 67)
    assert block.real_txs[0].calldata == CALLDATA
    assert "take 67 B a signature" in block.assumed


@given(st.sampled_from([*FORMS.values(), ETL_CSV]), st.floats(0, 1), st.text('0f"-,x', max_size=2))
def test_a_damaged_file_is_read_or_refused(text, place, inserted):
    start = int(place * len(text))
    with contextlib.suppress(InputError):
        blocks = read(text[:start] + inserted + text[start + 2 :])
        assert all(tx.size_bytes > 0 for block in blocks for tx in block.txs)


def test_real_transactions_serialise_to_bytes_that_have_their_hash(data):
    keccak = pytest.importorskip("Crypto.Hash.keccak")
    types = set()
    for path in (data / "ethereum" / "blocks").iterdir():
        (block,) = read_blocks([path]).blocks
        given = json.loads(path.read_text())
        hashes = [keccak.new(data=tx.serialise(), digest_bits=256) for tx in block.real_txs]
        expected = [tx["hash"] for tx in given.get("result", given)["transactions"]]
        assert [f"0x{each.hexdigest()}" for each in hashes] == expected
        types |= {tx.type for tx in block.real_txs}
    assert types == {0, 1, 2, 3, 4}
