"""What a study found, in sentences computed from its tables."""

from collections.abc import Iterator

from pqcinblock.plugin import TODAY
from pqcinblock.records import Results
from pqcinblock.visualizer import views
from pqcinblock.visualizer.views import Outcome
from pqcinblock.visualizer.what_if_findings import what_if_findings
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
        paragraphs += [*what_if_findings(results)] or [*_fastest(results)]
    return [paragraph for paragraph in paragraphs if paragraph]


def _firsts(ranks: dict[str, int]) -> list[str]:
    return [variant for variant, rank in ranks.items() if rank == 1]


def _on_mainnet(results: Results, outcome: Outcome) -> Iterator[str]:
    if not (ranks := outcome.ranks(views.contenders(results, outcome))):
        return
    schemes, name = views.schemes(results), outcome.scenario["name"]
    place = outcome.chain.capitalize() + ("" if name == "mainnet" else f" ({name})")
    firsts, last = _firsts(ranks), list(ranks)[-1]
    best = firsts[0]

    def named(variant: str) -> str:
        return f"{variant} (unmeasured)" if schemes["origin"][variant] == "unmeasured" else variant

    rate, rate_today = (number(outcome.value(variant, CAPACITY)) for variant in (best, TODAY))
    amount = f"{rate} tx/s, or {_kept(outcome, best)} of today's {rate_today}"
    if len(firsts) > 1:
        leaders = joined([named(variant) for variant in firsts])
        yield f"On {place}, {leaders} keep the most capacity, too close to rank apart."
        yield f"{best} carries {amount}."
    else:
        most = "the most capacity: " if len(ranks) > 1 else ""
        yield f"On {place}, {named(best)} keeps {most}{amount}."
    if outcome.value(best, CAPACITY):
        cost = number(outcome.against_today(best, "cost_per_tx"), 2)
        growth = number(outcome.against_today(best, "storage_gb_per_year"), 2)
        unit = COST_UNITS[outcome.chain]
        yield f"Its transactions cost {cost}× today's {unit}; the chain grows {growth}× as fast."
    standard = next((v for v in ranks if schemes["status"][v] == "standardised"), best)
    if standard != best:
        yield f"The best standardised scheme, {standard}, keeps {_kept(outcome, standard)}."
    if last not in (*firsts, standard):
        yield f"At the other end, {named(last)} keeps {_kept(outcome, last)}."
    yield _limit(outcome, list(ranks))


def _kept(outcome: Outcome, variant: str) -> str:
    return percent(outcome.against_today(variant, CAPACITY))


def _limit(outcome: Outcome, variants: list[str]) -> str:
    means, total = outcome.mean.loc[variants], len(variants)
    if outcome.chain == "ethereum":
        by_bytes = int((means["gas_bytes"] >= means["gas_verification"]).sum())
        cause = f"for {by_bytes} of {total} schemes, bytes cost more gas than verification"
        return f"The limit is the gas target; {cause}."
    overloaded = int((means["overloaded"] > 0).sum())
    text = f"The limit is block weight: demand overloads {overloaded} of {total} schemes"
    if "validation_cold_ms" not in means or means["validation_cold_ms"].isna().all():
        return f"{text}."
    slowest_s = means["validation_cold_ms"].max() / 1e3
    return f"{text}, while the slowest validates a cold block in {number(slowest_s, 2)} s."


def _disagreements(results: Results, pairs: list[tuple[Outcome, Outcome]]) -> Iterator[str]:
    """For each chain, the highest pair that the two models put in opposite order."""
    reversed_on: dict[tuple[str, str], list[str]] = {}
    for paper, mainnet in pairs:
        variants = views.post_quantum(results, mainnet)
        by_time, by_capacity = paper.ranks(variants), mainnet.ranks(variants)
        reversals = (
            (first, second)
            for first in by_time
            for second in by_capacity
            if by_time[first] < by_time[second] and by_capacity[first] > by_capacity[second]
        )
        if pair := next(reversals, None):
            shares = " and ".join(_kept(mainnet, variant) for variant in pair)
            reversed_on.setdefault(pair, []).append(f"{shares} on {mainnet.chain.capitalize()}")
    if reversed_on:
        yield "The paper's model ranks schemes differently, since it sees only verification time."
    elif pairs and len(views.post_quantum(results, pairs[0][1])) > 1:
        yield "The paper's model and mainnet put no two of these schemes in opposite order."
    for (first, second), kept in reversed_on.items():
        yield f"It puts {first} ahead of {second}, yet they keep {', and '.join(kept)}."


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
        if (table := views.measured(results, name)).empty:
            continue
        rows = views.at_first_message_size(table[table["operation"] == operation])
        rows = rows.set_index("label")
        low, high = (rows[end].fillna(rows["mean_ms"]) for end in ("ci_low_ms", "ci_high_ms"))
        firsts = _firsts(views.rank_intervals({v: (low[v], high[v]) for v in rows.index}))
        least_ms = number(rows["mean_ms"][firsts].min())
        yield f"Fastest to {operation}: {joined(firsts)}, at {least_ms} ms."
