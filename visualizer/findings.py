"""What a study found, in sentences computed from its tables."""

import math
from collections.abc import Iterator

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import views
from pqcinblock.visualizer.views import Outcome
from pqcinblock.visualizer.wording import COST_UNITS, joined, number, percent

CAPACITY = "capacity_tx_per_s"


def findings(results: Results) -> list[str]:
    """One paragraph for each thing to say."""
    outcomes = list(views.outcomes(results))
    mainnet = [outcome for outcome in outcomes if outcome.is_mainnet]
    paragraphs = [" ".join(_on_mainnet(results, outcome)) for outcome in mainnet]
    paper = [outcome for outcome in outcomes if outcome.scenario["model"] == "paper"]
    pairs = [(p, m) for p in paper for m in mainnet if p.chain == m.chain]
    paragraphs.append(" ".join(_disagreements(results, pairs)))
    if not mainnet:
        paragraphs += [_in_the_paper_model(outcome) for outcome in paper]
    if not outcomes:
        paragraphs += [*_other_studies(results)] or [*_fastest(results)]
    return [paragraph for paragraph in paragraphs if paragraph]


def _firsts(ranks: dict[str, int]) -> list[str]:
    return [variant for variant, rank in ranks.items() if rank == 1]


def _on_mainnet(results: Results, outcome: Outcome) -> Iterator[str]:
    candidates = views.post_quantum(results, outcome) or [
        v for v in outcome.mean.index if v != TODAY
    ]
    if not (ranks := outcome.ranks(candidates)):
        return
    schemes, name = views.schemes(results), outcome.scenario["name"]
    place = outcome.chain.capitalize() + ("" if name == "mainnet" else f" ({name})")
    firsts, last = _firsts(ranks), list(ranks)[-1]
    best = firsts[0]

    def kept(variant: str) -> str:
        return percent(outcome.against_today(variant, CAPACITY))

    def named(variant: str) -> str:
        return f"{variant} (unmeasured)" if schemes["origin"][variant] == "unmeasured" else variant

    amount = f"{number(outcome.value(best, CAPACITY))} tx/s, or {kept(best)} of today's {number(outcome.value(TODAY, CAPACITY))}"
    if len(firsts) > 1:
        yield f"On {place}, {joined(list(map(named, firsts)))} keep the most capacity, too close to rank apart."
        yield f"{best} carries {amount}."
    else:
        yield f"On {place}, {named(best)} keeps {'the most capacity: ' if len(ranks) > 1 else ''}{amount}."
    if outcome.value(best, CAPACITY):
        cost, growth = (
            outcome.against_today(best, m) for m in ("cost_per_tx", "storage_gb_per_year")
        )
        yield (
            f"Its transactions cost {number(cost, 2)} × today's {COST_UNITS[outcome.chain]}, "
            f"and the chain grows {number(growth, 2)} × as fast."
        )
    standard = next((v for v in ranks if schemes["status"][v] == "standardised"), best)
    if standard != best:
        yield f"The best standardised scheme, {standard}, keeps {kept(standard)}."
    if last not in (*firsts, standard):
        yield f"At the other end, {named(last)} keeps {kept(last)}."
    yield _limit(outcome, list(ranks))


def _limit(outcome: Outcome, variants: list[str]) -> str:
    means = outcome.mean.loc[variants]
    if outcome.chain == "ethereum":
        by_bytes = int((means["gas_bytes"] >= means["gas_verification"]).sum())
        return f"The limit is the gas target; bytes, not verification, set the price of {by_bytes} of {len(variants)}."
    text = f"The limit is block weight: today's demand overloads {int((means['overloaded'] > 0).sum())} of {len(variants)}"
    if "validation_cold_ms" not in means or math.isnan(
        slowest_ms := means["validation_cold_ms"].max()
    ):
        return f"{text}."
    return f"{text}, while the slowest validates a cold block in {number(slowest_ms / 1e3, 2)} s."


def _disagreements(results: Results, pairs: list[tuple[Outcome, Outcome]]) -> Iterator[str]:
    said = False
    for paper, mainnet in pairs:
        variants = [v for v in views.post_quantum(results, mainnet) if v in paper.mean.index]
        by_time, by_capacity = paper.ranks(variants), mainnet.ranks(variants)
        reversals = [
            (first, second)
            for first in by_time
            for second in by_capacity
            if by_time[first] < by_time[second] and by_capacity[first] > by_capacity[second]
        ]
        if not reversals:
            continue
        if not said:
            yield "The paper's model ranks schemes differently, since it sees only verification time."
        said, (first, second) = True, reversals[0]
        kept = [percent(mainnet.against_today(variant, CAPACITY)) for variant in (first, second)]
        yield (
            f"It puts {first} ahead of {second}, yet on {mainnet.chain.capitalize()} they keep "
            f"{kept[0]} and {kept[1]}."
        )
    if pairs and not said and len(views.post_quantum(results, pairs[0][1])) > 1:
        yield "The paper's model and mainnet put no two of these schemes in opposite order."


def _in_the_paper_model(outcome: Outcome) -> str:
    if not (firsts := _firsts(outcome.ranks(list(outcome.mean.index)))):
        return ""
    return (
        f"In the paper's model of {outcome.chain.capitalize()}, blocks verify fastest with "
        f"{joined(firsts)}: {number(outcome.value(firsts[0], 'verify_ms'))} ms. That model lets no "
        "signature limit a block; the mainnet scenario shows what size costs."
    )


def _fastest(results: Results) -> Iterator[str]:
    for name, operation in (("benchmark/summary", "verify"), ("benchmark/kem", "decapsulate")):
        if not (table := views.measured(results, name)).empty:
            rows = (
                views.at_first_message_size(table)
                .query("operation == @operation")
                .set_index("label")
            )
            low, high = (rows[end].fillna(rows["mean_ms"]) for end in ("ci_low_ms", "ci_high_ms"))
            firsts = _firsts(
                views.rank_intervals({label: (low[label], high[label]) for label in rows.index})
            )
            yield f"Fastest to {operation}: {joined(firsts)}, from {number(rows['mean_ms'][firsts].min())} ms."


def _other_studies(results: Results) -> Iterator[str]:
    if not (table := results.table("break-even")).empty:
        for (chain, key), rows in table[table["variant"] != TODAY].groupby(
            ["chain", "key"], sort=False
        ):
            needy = rows[rows["factor"].astype(float) > 1].sort_values("factor").to_dict("records")
            needs = [f"{number(row['value'], 4)} for {row['variant']}" for row in needy]
            if needs:
                yield f"To regain today's capacity on {str(chain).capitalize()}, {key} must reach {joined(needs)}."
    for row in results.table("migration").to_dict("records"):
        share, days = f"{100 * row['share_of_block_space']:g} %", f"{row['days']:,.1f}"
        yield f"Moving Bitcoin's {row['utxos']:,} UTXOs takes {days} days with {share} of block space."
    if not (table := results.table("replay")).empty:
        for chain, rows in table.groupby("chain"):
            shares = rows.groupby("variant")["share_of_block_limit"].mean()
            if not (ratios := (shares.drop(TODAY) / shares[TODAY]).dropna().sort_values()).empty:
                ends = dict.fromkeys(
                    f"{number(ratios[v])} × with {v}" for v in ratios.index[[0, -1]]
                )
                yield f"Re-signed, these {str(chain).capitalize()} blocks need this much room: {' to '.join(ends)}."
    if not (table := results.table("sweep")).empty:
        rows = table[(table["metric"] == "tx_per_s") & (table["variant"] != TODAY)]
        for chain, group in rows.groupby("chain"):
            best = group.sort_values("mean").to_dict("records")[-1]
            at = ", ".join(f"{key} = {best[key]}" for key in views.sweep_keys(group))
            yield (
                f"On {str(chain).capitalize()}, throughput runs from {number(group['mean'].min())} to "
                f"{number(best['mean'])} tx/s; the highest is {best['variant']} at {at}."
            )
