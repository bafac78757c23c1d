"""What a sweep, a break-even search, a replay or a migration found, in sentences."""

from collections.abc import Iterator

import pandas as pd

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import views
from pqcinblock.visualizer.wording import joined, number


def what_if_findings(results: Results) -> Iterator[str]:
    for row in results.table("migration").to_dict("records"):
        yield (
            f"Moving Bitcoin's {row['utxos']:,} UTXOs takes {row['days']:,.1f} days "
            f"with {100 * row['share_of_block_space']:g} % of block space."
        )
    for name, describe in (("break-even", _break_even), ("replay", _replay), ("sweep", _sweep)):
        for chain, rows in results.table(name).groupby("chain") if name in results.tables else ():
            yield from describe(str(chain).capitalize(), rows)


def _break_even(chain: str, table: pd.DataFrame) -> Iterator[str]:
    for key, rows in table[table["variant"] != TODAY].groupby("key", sort=False):
        needy = rows[rows["factor"].astype(float) > 1].sort_values("factor").to_dict("records")
        if needs := [f"{number(row['value'], 4)} for {row['variant']}" for row in needy]:
            yield f"To regain today's capacity on {chain}, {key} must reach {joined(needs)}."
        if hopeless := list(rows["variant"][rows["value"].isna()]):
            yield f"On {chain}, no value of {key} alone is enough for {joined(hopeless)}."


def _replay(chain: str, rows: pd.DataFrame) -> Iterator[str]:
    shares = rows.groupby("variant")["share_of_block_limit"].mean()
    if not (ratios := (shares.drop(TODAY) / shares[TODAY]).dropna().sort_values()).empty:
        ends = dict.fromkeys(f"{number(ratios[v])}× with {v}" for v in ratios.index[[0, -1]])
        yield f"Re-signed, these {chain} blocks need this much room: {' to '.join(ends)}."


def _sweep(chain: str, table: pd.DataFrame) -> Iterator[str]:
    rows = table[(table["metric"] == "tx_per_s") & (table["variant"] != TODAY)].sort_values("mean")
    if not rows.empty:
        best = rows.to_dict("records")[-1]
        point = ", ".join(f"{key} = {best[key]}" for key in views.sweep_keys(rows.tail(1)))
        yield (
            f"On {chain}, throughput runs from {number(rows['mean'].min())} to "
            f"{number(best['mean'])} tx/s; the highest is {best['variant']} at {point}."
        )
