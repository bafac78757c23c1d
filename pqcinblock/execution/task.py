"""What a worker does for `execute`. The engines and the scheme only ever run in one."""

import base64
import pickle
from dataclasses import asdict
from typing import Any

from pqcinblock.benchmarker.harness import Heartbeat
from pqcinblock.benchmarker.schemes import Request, open_scheme
from pqcinblock.execution.bitcoin import blocks as bitcoin_blocks
from pqcinblock.execution.bitcoin import transactions as bitcoin_transactions
from pqcinblock.execution.ethereum import blocks as ethereum_blocks
from pqcinblock.execution.ethereum import transactions as ethereum_transactions
from pqcinblock.execution.schemes import Provided
from pqcinblock.execution.trial import Found, Trial, not_executed

TRANSACTIONS = {"bitcoin": bitcoin_transactions.run, "ethereum": ethereum_transactions.run}
BLOCKS = {"bitcoin": bitcoin_blocks.run, "ethereum": ethereum_blocks.run}


def perform(request: Request, beat: Heartbeat) -> dict[str, Any]:
    trial: Trial = pickle.loads(base64.b64decode(request["trial"]))  # Only the parent writes it.
    chain = trial.conditions.scenario.real_chain
    if trial.is_of_blocks:
        return asdict(BLOCKS[chain](trial, beat))
    watch = open_scheme(request) if request["parts"] else None
    if trial.scheme and watch is None:
        reason = not_executed("no provider can sign with the scheme")
        return asdict(Found([{"transaction": tx.name} | reason for tx in trial.txs]))
    return asdict(TRANSACTIONS[chain](trial, Provided(watch, beat) if watch else None, beat))
