"""A block that btclib builds and weighs, in each form that Bitcoin's tools give it."""

import json
from pathlib import Path

import pytest
from btclib.script import Witness
from btclib.tx import OutPoint, Tx, TxIn, TxOut
from hypothesis import given
from hypothesis import strategies as st

from pqcinblock.chains.bitcoin.spends import counts_of
from pqcinblock.chains.bitcoin.transactions import parse
from pqcinblock.inputs.blocks.files import read_blocks
from support import DER

HEIGHT = 900_001
KEYS = [b"\2" + bytes([number]) * 32 for number in (1, 2, 3)]
TWO_OF_THREE = b"\x52" + b"".join(b"\x21" + key for key in KEYS) + b"\x53\xae"
LEAF, CONTROL_BLOCK = b"\x20" + bytes(32) + b"\xac", b"\xc0" + bytes(32)
OUTPUTS = [TxOut(123_456_789, b"\0\x14" + bytes(20)), TxOut(0, b"\x6a\2hi")]


def spending(*scripts_and_stacks):
    inputs = [
        TxIn(OutPoint(bytes(range(32)), index), script, 0xFFFFFFFD, Witness(stack))
        for index, (script, stack) in enumerate(scripts_and_stacks)
    ]
    return Tx(2, HEIGHT - 1, inputs, OUTPUTS, check_validity=False)


# Each transaction with its ECDSA and Schnorr signatures.
MADE = [
    (Tx(2, 0, [TxIn(OutPoint(), b"\3" + HEIGHT.to_bytes(3, "little"))], OUTPUTS), 0, 0),
    (spending((b"\x47" + DER + b"\x21" + KEYS[0], [])), 1, 0),
    (spending((b"", [DER, KEYS[0]]), (b"", [DER, KEYS[1]])), 2, 0),
    (spending((b"", [b"", DER, DER, TWO_OF_THREE])), 2, 0),
    (spending((b"", [bytes(64)]), (b"", [bytes(64), LEAF, CONTROL_BLOCK])), 0, 2),
]
TXS = [tx for tx, _, _ in MADE]
RAW_TXS = [tx.serialize(include_witness=True) for tx in TXS]
RAW_BLOCK = b"\2" + bytes(79) + bytes([len(TXS)]) + b"".join(RAW_TXS)


def esplora(tx):
    return {
        "version": tx.version,
        "locktime": tx.lock_time,
        "status": {"block_height": HEIGHT},
        "vin": [
            {
                "txid": each.prev_out.tx_id.hex(),
                "vout": each.prev_out.vout,
                "scriptsig": each.script_sig.hex(),
                "witness": [item.hex() for item in each.script_witness.stack],
                "sequence": each.sequence,
            }
            for each in tx.vin
        ],
        "vout": [
            {"value": o.value, "scriptpubkey": o.script_pub_key.script.hex()} for o in tx.vout
        ],
    }


def decoded_by_core(tx):
    fields = esplora(tx)
    for each in fields["vin"]:
        each |= {"scriptSig": {"hex": each.pop("scriptsig")}, "txinwitness": each.pop("witness")}
    for each in fields["vout"]:
        each |= {"scriptPubKey": {"hex": each.pop("scriptpubkey")}, "value": each["value"] / 1e8}
    return fields


FORMS = {
    "raw": RAW_BLOCK,
    "getblock": {"height": HEIGHT, "tx": [{"hex": raw.hex()} for raw in RAW_TXS]},
    "esplora": list(map(esplora, TXS)),
    "decoderawtransaction": list(map(decoded_by_core, TXS)),
}


def read(content):
    Path("file").write_bytes(
        content if isinstance(content, bytes) else json.dumps(content).encode()
    )
    (block,) = read_blocks([Path("file")]).blocks
    return block


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_bytes_and_counts(form):
    block = read(FORMS[form])
    assert (block.label, block.size_bytes, block.assumed) == (str(HEIGHT), len(RAW_BLOCK), "")
    assert [tx.serialise() for tx in block.real_txs] == RAW_TXS
    counted = [
        (c.size_bytes, c.weight, c.ecdsa_signatures, c.schnorr_signatures) for c in block.txs
    ]
    assert counted == [(tx.size, tx.weight, ecdsa, schnorr) for tx, ecdsa, schnorr in MADE]


def test_bitcoin_etl_gets_stand_ins_for_its_witnesses_and_says_so():
    tx = TXS[2]
    row = {"block_number": HEIGHT, "size": tx.size, "virtual_size": tx.vsize}
    row["inputs"] = [{"script_hex": "", "type": "witness_v0_keyhash"}] * 2
    row["outputs"] = [{"script_hex": each["scriptpubkey"]} for each in esplora(tx)["vout"]]
    block = read(row)
    assert (block.txs[0].weight, block.txs[0].ecdsa_signatures) == (tx.weight, 2)
    assert "no witnesses" in block.assumed


ITEMS = st.binary(max_size=9) | st.sampled_from([bytes(n) for n in (252, 253, 65_535, 65_536)])


@given(st.lists(st.tuples(ITEMS, st.lists(ITEMS, max_size=3)), min_size=1, max_size=4))
def test_any_transaction_is_parsed_weighed_and_written_as_btclib_does(inputs):
    theirs = spending(*inputs)
    raw = theirs.serialize(include_witness=True, check_validity=False)
    ours = parse(raw)
    assert [(each.script, list(each.witness)) for each in ours.inputs] == inputs
    assert counts_of(ours)[:2] == (theirs.weight, theirs.size)
    assert ours.serialise() == raw


def test_real_blocks_serialise_to_the_bytes_that_were_read(data):
    paths = sorted((data / "bitcoin").glob("*.bin"))
    assert paths
    for path in paths:
        (block,) = read_blocks([path]).blocks
        after_header_and_count = path.read_bytes()[83:]
        assert b"".join(tx.serialise() for tx in block.real_txs) == after_header_and_count
