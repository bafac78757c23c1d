"""Bitcoin Core's consensus engine. It has no network and no mempool, and opens no socket."""

import ctypes
import gc
import importlib.metadata
import importlib.util
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pqcinblock.chains.bitcoin.transactions import double_sha256
from pqcinblock.chains.bitcoin.weight import HEADER_BYTES
from pqcinblock.plugin import SchemeError

REMEDY = "install Bitcoin Core's engine with pip install 'pqcinblock[engines]'"


class Verdict(NamedTuple):
    is_accepted: bool
    elapsed_ms: float


def why_absent() -> str:
    return "" if importlib.util.find_spec("pbk") else REMEDY


def name() -> str:
    return f"Bitcoin Core (py-bitcoinkernel {importlib.metadata.version('py-bitcoinkernel')})"


def verdicts(history: Sequence[bytes], blocks: Sequence[bytes], scratch: Path) -> list[Verdict]:
    """Gives the blocks in turn to a fresh node that has the history. It runs on one thread."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        node = _node_in(folder)
        if not all(_submit(node, block).is_accepted for block in history):
            raise SchemeError("Bitcoin Core refused the blocks that fund the transaction")
        found = [_submit(node, block) for block in blocks]
        del node
        gc.collect()  # The node must close its files before their folder goes.
    return found


def _node_in(folder: str) -> Any:
    import pbk

    context = pbk.make_context(pbk.ChainType.REGTEST)
    options = pbk.ChainstateManagerOptions(context, folder, f"{folder}/blocks")
    options.set_worker_threads_num(0)
    options.update_block_tree_db_in_memory(True)
    options.update_chainstate_db_in_memory(True)
    return pbk.ChainstateManager(options)


def _submit(node: Any, raw: bytes) -> Verdict:
    """The time covers parsing and validating. A block was accepted if it is the new tip."""
    import pbk

    # pbk.Block copies its bytes one by one in Python, which would be most of the time.
    block, data = pbk.Block.__new__(pbk.Block), (ctypes.c_ubyte * len(raw)).from_buffer_copy(raw)
    start_ns = time.thread_time_ns()
    pbk.capi.KernelOpaquePtr.__init__(block, data, len(raw))
    try:
        node.process_block(block)
    except pbk.ProcessBlockException:
        return Verdict(False, 0)
    elapsed_ms = (time.thread_time_ns() - start_ns) / 1e6
    tip = node.get_active_chain().block_tree_entries[-1]
    return Verdict(bytes(tip.block_hash) == double_sha256(raw[:HEADER_BYTES]), elapsed_ms)
