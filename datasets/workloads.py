"""The workload tables: transactions of real blocks, with equal ones counted once."""

import csv
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pqcinblock.datasets import FOLDER
from pqcinblock.transactions import BitcoinTx, EthereumTx, Spend
from pqcinblock.workload import Workload

WORKLOADS = FOLDER / "workloads"


def _rows(name: str) -> Iterable[list[str]]:
    """Each row without its count, that many times."""
    with (WORKLOADS / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    return (cells for count, *cells in rows for _ in range(int(count)))


def _format_spends(spends: tuple[Spend, ...]) -> str:
    """`2x1/1/1/0/0` is two spends with those five fields."""
    return " ".join(f"{n}x{'/'.join(map(str, spend))}" for spend, n in Counter(spends).items())


@cache
def _parse_spends(text: str) -> tuple[Spend, ...]:
    runs = (run.split("x") for run in text.split())
    return tuple(Spend(*map(int, fields.split("/"))) for n, fields in runs for _ in range(int(n)))


@cache
def bitcoin(name: str) -> Workload[BitcoinTx]:
    rows = _rows(f"bitcoin-{name}")
    return Workload.of(
        BitcoinTx._make([*map(int, row[:-1]), _parse_spends(row[-1])]) for row in rows
    )


@cache
def ethereum() -> Workload[EthereumTx]:
    return Workload.of(EthereumTx._make(map(int, row)) for row in _rows("ethereum"))


@cache
def proof_of_work_gas() -> Workload[int]:
    return Workload.of(int(gas) for (gas,) in _rows("ethereum-pow-gas"))


def write(path: Path, columns: Iterable[str], txs: Iterable[tuple[object, ...]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["count", *columns])
        for tx, count in sorted(Counter(txs).items()):
            writer.writerow(
                [count, *(_format_spends(v) if isinstance(v, tuple) else v for v in tx)]
            )
