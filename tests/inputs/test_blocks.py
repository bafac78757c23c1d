import gzip
import json
import runpy
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcinblock.config.workloads import Workloads
from pqcinblock.core.counts import Spend
from pqcinblock.core.errors import InputError
from pqcinblock.datasets import FOLDER
from pqcinblock.datasets.derive import weighted
from pqcinblock.inputs.blocks.files import read_blocks
from support import DER, PAYMENT, bitcoin_block, bitcoin_costs, bitcoin_tx, chain_of, tables_of

TINY = bitcoin_block(42)
ETHEREUM_TX = {
    "type": "0x2",
    "nonce": "0x0",
    "gas": "0x5208",
    "value": "0x1",
    "input": "0x",
    "from": "0xaa",
    "to": "0x" + "11" * 20,
}
ETHEREUM = {
    "number": "0x7",
    "gasUsed": "0x5208",
    "transactions": [ETHEREUM_TX | {"maxFeePerGas": "0x1", "maxPriorityFeePerGas": "0x1"}],
}


def parse(content):
    Path("file").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_blocks([Path("file")]).blocks


def weight_of(block):
    frame_bytes = block.size_bytes - sum(tx.size_bytes for tx in block.txs)
    return 4 * frame_bytes + sum(tx.weight for tx in block.txs)


def test_every_bitcoin_block_is_exact(data):
    for row in pd.read_csv(data / "bitcoin" / "expected.csv").to_dict("records"):
        (block,) = read_blocks([data / "bitcoin" / row["file"]]).blocks
        counted = [
            sum(getattr(tx, f"{kind}_signatures") for tx in block.txs)
            for kind in ("ecdsa", "schnorr")
        ]
        figures = [int(block.label), len(block.txs), block.size_bytes, weight_of(block), *counted]
        assert figures == [
            row[k] for k in ("height", "txs", "size", "weight", "ecdsa_sigs", "schnorr_sigs")
        ]


def test_getblock_json_is_the_raw_block(data):
    as_raw, as_json = read_blocks(
        [data / "bitcoin" / f"block_739990.{end}" for end in ("bin", "json")]
    ).blocks
    assert as_raw == as_json


def test_every_ethereum_block_and_transaction_is_exact(data):
    blocks = read_blocks([data / "ethereum" / "blocks", data / "ethereum" / "receipts"]).blocks
    expected = pd.read_csv(data / "ethereum" / "expected.csv")
    each = pd.read_csv(data / "ethereum" / "transactions.csv")
    for block, row in zip(blocks, expected.to_dict("records"), strict=True):
        txs, rows = pd.DataFrame(block.txs), each[each["block"] == row["block"]]
        figures = [
            len(txs),
            block.size_bytes,
            *txs[["gas_used", "authorisations", "is_first_of_sender"]].sum(),
        ]
        names = ("tx_count", "size_bytes", "gas_used", "eip7702_authorizations", "distinct_senders")
        assert figures == [row[name] for name in names]
        assert txs["size_bytes"].tolist() == rows["size_bytes"].tolist()
        plain = txs["authorisations"].to_numpy() == 0
        assert txs["signature_bytes"][plain].tolist() == rows["signature_rlp_bytes"][plain].tolist()
        assert bool(block.assumed) != row["has_receipts"]


def test_both_etl_formats_agree_and_say_what_they_assume(data):
    from_csv, from_lines = (
        read_blocks([path]).blocks
        for path in sorted((data / "ethereum" / "samples").glob("etl_*"), reverse=True)
    )
    for first, second in zip(from_csv, from_lines, strict=True):
        assert [tx[1:] for tx in first.txs] == [tx[1:] for tx in second.txs]
        assert "no gas used is given" in first.assumed
        assert "gas" not in second.assumed
    assert sum(tx.gas_used for tx in from_lines[0].txs) == 9_755_040


def test_the_datasets_are_what_their_script_derives(data, tmp_path):
    with mock.patch("sys.argv", ["derive.py", str(data), str(tmp_path)]):
        runpy.run_path(FOLDER / "derive" / "derive.py", run_name="__main__")
    weighted.derive_ethereum(data, tmp_path)
    for pattern in ("workloads/*.csv", "published/*.csv"):
        shipped = tables_of(FOLDER, pattern)
        shipped.pop("bitcoin-2021-2026.csv", None)  # Its blocks are 224 MB.
        assert tables_of(tmp_path, pattern) == shipped


def test_the_script_derives_workloads_without_coinbases_and_counts_equal_transactions():
    script = runpy.run_path(FOLDER / "derive" / "derive.py")
    heights = {height for each in script["BITCOIN_HEIGHTS"].values() for height in each}
    files = {f"block_{height}.bin": bitcoin_block(42, [PAYMENT] * 3) for height in heights}
    receipt = json.dumps({"transactionHash": "0xab", "gasUsed": 23_456}).encode()
    txs = [ETHEREUM["transactions"][0] | {"hash": "0xab"}]
    files |= {
        "ethereum/blocks/7.json": json.dumps(ETHEREUM | {"transactions": txs}).encode(),
        "ethereum/receipts/7.json": receipt,
        "more-blocks/ethereum/8.json": json.dumps(ETHEREUM | {"number": 8}).encode(),
        "ethereum/samples/gas_used_pow_2017-2021.csv": b"gas_used\n21000\n21000\n",
    }
    for name, content in files.items():
        Path("data", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data", name).write_bytes(content)
    script["derive_workloads"](Path("data"), Path())
    bitcoin, ethereum = pd.read_csv("bitcoin-2016.csv"), pd.read_csv("ethereum-2024-2026.csv")
    assert bitcoin[["count", "weight"]].values.tolist() == [[3, 4 * len(PAYMENT)]]
    assert ethereum[["block", "gas_used"]].values.tolist() == [[8, 21_000], [7, 23_456]]


@pytest.mark.parametrize(
    "content",
    [
        TINY,
        gzip.compress(TINY, mtime=0),
        bytes.fromhex("f9beb4d9") + len(TINY).to_bytes(4, "little") + TINY,
        (TINY.hex().upper() + "\r\n").encode("utf-16"),
        json.dumps({"result": TINY.hex(), "error": None}).encode("utf-8-sig"),
    ],
)
def test_a_bitcoin_block_however_it_was_saved(content):
    Path("block").write_bytes(content)
    (block,) = read_blocks([Path("block")]).blocks
    assert (block.label, block.size_bytes, weight_of(block)) == ("42", len(TINY), 4 * len(TINY))
    assert block.txs[1].spends == (Spend(),)


@pytest.mark.parametrize(
    "wrap", [lambda b: b, lambda b: {"jsonrpc": "2.0", "result": b}, lambda b: [b]]
)
def test_an_ethereum_block_bare_or_wrapped(wrap):
    (block,) = parse(json.dumps(wrap(ETHEREUM)))
    assert (block.label, block.txs[0].gas_used, block.txs[0].size_bytes) == ("7", 21_000, 101)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TINY[:-3], "offset 144: cut short.*transaction 2 of 2"),
        (TINY[:80] + b"\xfe\0\0\0\1" + TINY[81:], "offset 80: .*16777216 transactions cannot be"),
        (TINY[:85] + b"\xfe\0\0\0\1" + TINY[86:], "offset 81"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "offset 80"),
        (TINY.hex()[:-1], "offset .* middle of a byte"),
        (json.dumps(ETHEREUM)[:-9], "offset .*cut short"),
        ('{"tx": ["00"]}', "getblock HASH 2"),
        ('{"number": "0x1", "transactions": ["0xab"]}', "only hashes"),
        ('{"error": {"message": "no such block"}}', "no such block"),
        ("[" * 100_000, "nested deeper"),
        ("Dear reader,\nthis is a letter.", "offset 0"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "raw",
)
def test_a_truncated_or_foreign_file(content, message):
    with pytest.raises(InputError, match=message):
        parse(content)


@given(
    st.sampled_from([TINY, json.dumps(ETHEREUM).encode()]),
    st.integers(0, 300),
    st.binary(max_size=6),
    st.integers(0, 9),
)
def test_any_damage_gives_blocks_or_our_error(content, position, inserted, removed):
    try:
        blocks = parse(content[:position] + inserted + content[position + removed :])
    except InputError:
        return
    assert all(block.size_bytes >= sum(tx.size_bytes for tx in block.txs) for block in blocks)


def workload_of(files):
    Path("blocks").mkdir()
    for name, content in files.items():
        Path("blocks", name).write_bytes(content)
    scenario, workloads = chain_of("bitcoin", {"workload.blocks": "blocks"}).scenario, Workloads()
    return workloads.check([scenario]), workloads.of(scenario)


def test_a_folder_gives_every_block_once_and_names_what_it_skips():
    rival = bitcoin_block(42, [PAYMENT, PAYMENT])
    files = {"a.hex": TINY.hex().encode(), "again.bin": TINY, "rival.dat": rival}
    others = {"README.md": b"My blocks", "eth.json": json.dumps(ETHEREUM).encode()}
    notices, workload = workload_of(files | others)
    assert len(workload) == 3
    for words in ("README.md", "repeats 1 of its blocks", "No chosen chain takes block 7"):
        assert words in " ".join(notices)


def test_heights_up_to_16_are_opcodes():
    assert [b.label for b in parse(bitcoin_block(3) + bitcoin_block(16))] == ["3", "16"]


def only_payment(**parts):
    return parse(bitcoin_block(42, [bitcoin_tx(b"\1" * 36, **parts)]))[0].txs[1]


def test_a_leaf_has_no_more_signatures_than_checks():
    leaf, control = b"\x75\x75\x20" + bytes(32) + b"\xac", b"\xc0" + bytes(32)
    (spend,) = only_payment(witness=[bytes(64)] * 3 + [leaf, control]).spends
    assert (spend.signatures, spend.other_item_bytes) == (1, 2 * 65)


def test_a_signature_padded_as_before_bip_66():
    padded = DER[:-1] + b"**\1"
    script = bytes([len(padded)]) + padded + b"\x21\2" + bytes(32)
    assert only_payment(script=script).ecdsa_signatures == 1


def test_an_anchor_and_an_annex_stay_as_they_are():
    plain = only_payment(witness=[bytes(64)])
    extras = only_payment(witness=[bytes(64), b"\x50" * 9], outputs=[b"\x51", b"\x51\2\x4e\x73"])
    before, after = (bitcoin_costs(tx, 897, 666).weight for tx in (plain, extras))
    assert after - before == extras.weight - plain.weight == 10 + 4 * 13


def etl(**more):
    row = {
        "block_number": 25_000_000,
        "from_address": "0xaa",
        "input": "0x",
        "nonce": 1,
        "value": 0,
    }
    fees = {"gas_price": 1, "max_fee_per_gas": 1, "max_priority_fee_per_gas": 1}
    return parse(json.dumps(row | fees | more))[0]


def test_a_type_4_transaction_has_an_authorisation_though_the_export_has_none():
    block = etl(transaction_type=4, gas=33_500)
    assert (block.txs[0].authorisations, block.txs[0].gas_used) == (1, 33_500)
    assert "one authorisation" in block.assumed


@pytest.mark.parametrize(("number", "least"), [(22_431_083, 37_000), (22_431_084, 61_000)])
def test_estimated_gas_respects_the_floor_of_its_day(number, least):
    assert etl(block_number=number, input="ff" * 1000, gas=least).txs[0].gas_used == least
    assert (
        etl(block_number=number, input="ff" * 1000, gas=least + 1000).txs[0].gas_used == least + 370
    )
