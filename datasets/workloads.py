"""The workload tables: transactions of real blocks, with equal ones counted once."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice
from pathlib import Path

from pqcinblock.core.counts import BitcoinCounts, EthereumCounts, Spend
from pqcinblock.core.workload import Tx, Workload
from pqcinblock.datasets import WORKLOADS

BITCOIN_YEARS = ("2021", "2022", "2023", "2024", "2025", "2026")
ALL_YEARS = "2021-2026"
"""The labels of this table's blocks begin with their year."""


def _read(path: Path, parse: Callable[[tuple[str, ...]], Tx], prefix: str = "") -> Workload[Tx]:
    """A row has a block, a count of equal transactions, and their fields."""
    blocks: dict[str, list[tuple[Tx, int]]] = {}
    parse_once = cache(parse)
    with path.open(newline="", encoding="utf-8") as file:
        for block, count, *cells in islice(csv.reader(file), 1, None):
            if block.startswith(prefix):
                blocks.setdefault(block, []).append((parse_once(tuple(cells)), int(count)))
    return Workload.of_counted(blocks.values())


def _format_spends(spends: tuple[Spend, ...]) -> str:
    """`2x1/1/1/0/0/0` is two spends with those fields."""
    return " ".join(f"{n}x{'/'.join(map(str, spend))}" for spend, n in Counter(spends).items())


def parse_spends(text: str) -> tuple[Spend, ...]:
    if not re.fullmatch(r"(\d{1,5}x\d+(/\d+)*(\s+|$))*", text):
        raise ValueError(text)
    spends = []
    for run in text.split():
        count, fields = run.split("x")
        spends += [Spend(*map(int, fields.split("/")))] * int(count)
    return tuple(spends)


def _bitcoin_tx(cells: tuple[str, ...]) -> BitcoinCounts:
    return BitcoinCounts._make([*map(int, cells[:-1]), parse_spends(cells[-1])])


@cache
def bitcoin(name: str) -> Workload[BitcoinCounts]:
    table, year = (ALL_YEARS, name) if name in BITCOIN_YEARS else (name, "")
    return _read(WORKLOADS / f"bitcoin-{table}.csv", _bitcoin_tx, year)


@cache
def ethereum(name: str) -> Workload[EthereumCounts]:
    return _read(WORKLOADS / f"ethereum-{name}.csv", lambda cells: EthereumCounts(*map(int, cells)))


@cache
def proof_of_work_gas() -> Workload[int]:
    return _read(WORKLOADS / "ethereum-pow-gas.csv", lambda cells: int(cells[0]))


def write(
    path: Path, columns: Iterable[str], blocks: Iterable[tuple[str, Iterable[tuple[object, ...]]]]
) -> None:
    """`blocks` are each one's label, and its transactions or a `Counter` of them."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["block", "count", *columns])
        for label, txs in blocks:
            for tx, count in sorted(Counter(txs).items()):
                cells = (_format_spends(v) if isinstance(v, tuple) else v for v in tx)
                writer.writerow([label, count, *cells])
