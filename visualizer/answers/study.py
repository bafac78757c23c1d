"""What a study found, in sentences computed from its tables."""

from collections.abc import Iterator

from pqcinblock.loaded import Results
from pqcinblock.plugin import TODAY
from pqcinblock.visualizer.charts.simulation import simulation_charts as charts
from pqcinblock.visualizer.ranking import firsts, rank_intervals
from pqcinblock.visualizer.scenario_result import CAPACITY, ScenarioResult, scenario_results
from pqcinblock.visualizer.schemes import at_first_message_size, measured, schemes_of
from pqcinblock.visualizer.tables.simulation import scenario_sheets as sheets
from pqcinblock.visualizer.wording import joined, number, percent

__all__ = ["charts", "findings", "sheets"]


def findings(results: Results) -> Iterator[str]:
    scenarios = scenario_results(results)
    realistic = [scenario for scenario in scenarios if scenario.has_capacity]
    paper = [scenario for scenario in scenarios if not scenario.has_capacity]
    yield from (" ".join(_capacity(scenario)) for scenario in realistic)
    pairs = [(p, r) for p in paper for r in realistic if p.chain == r.chain and TODAY in r.variants]
    yield " ".join(_disagreements(pairs))
    if not realistic:
        yield from map(_in_the_paper_model, paper)
    if not scenarios:
        yield from _fastest(results)


def _capacity(scenario: ScenarioResult) -> Iterator[str]:
    if not (ranks := scenario.ranks(scenario.contenders)) or TODAY not in scenario.variants:
        return
    schemes, leaders, last = schemes_of(scenario.results), firsts(ranks), list(ranks)[-1]
    best, labels = leaders[0], schemes["label"]
    rate, rate_today = (number(scenario.value(variant, CAPACITY)) for variant in (best, TODAY))
    amount = f"{rate} tx/s, or {_kept(scenario, best)} of today's {rate_today}"
    if len(leaders) > 1:
        names = joined([labels[variant] for variant in leaders])
        yield f"On {scenario.place}, {names} keep the most capacity, too close to rank apart."
        yield f"{best} carries {amount}."
    else:
        most = "the most capacity: " if len(ranks) > 1 else ""
        yield f"On {scenario.place}, {labels[best]} keeps {most}{amount}."
    standard = next((v for v in ranks if schemes["status"][v] == "standardised"), best)
    if standard != best:
        yield f"The best standardised scheme, {standard}, keeps {_kept(scenario, standard)}."
    if last not in (*leaders, standard):
        yield f"At the other end, {labels[last]} keeps {_kept(scenario, last)}."


def _kept(scenario: ScenarioResult, variant: str) -> str:
    return percent(scenario.against_today(variant, CAPACITY))


def _disagreements(pairs: list[tuple[ScenarioResult, ScenarioResult]]) -> Iterator[str]:
    """For each chain, the highest pair that the two models put in opposite order."""
    reversed_on: dict[tuple[str, str], list[str]] = {}
    for paper, mainnet in pairs:
        variants = [variant for variant in mainnet.post_quantum if variant in paper.variants]
        by_time, by_capacity = paper.ranks(variants), mainnet.ranks(variants)
        reversals = (
            (first, second)
            for first in by_time
            for second in by_capacity
            if by_time[first] < by_time[second] and by_capacity[first] > by_capacity[second]
        )
        if pair := next(reversals, None):
            shares = " and ".join(_kept(mainnet, variant) for variant in pair)
            reversed_on.setdefault(pair, []).append(f"{shares} on {mainnet.place}")
    if reversed_on:
        yield "The paper's model ranks schemes differently, since it sees only verification time."
    elif pairs and len(pairs[0][1].post_quantum) > 1:
        yield "The paper's model and mainnet put no two of these schemes in opposite order."
    for (first, second), kept in reversed_on.items():
        yield f"It puts {first} ahead of {second}, yet they keep {', and '.join(kept)}."


def _in_the_paper_model(scenario: ScenarioResult) -> str:
    if not (leaders := firsts(scenario.ranks(scenario.variants))):
        return ""
    return (
        f"In the paper's model of {scenario.declaration.title}, blocks verify fastest with "
        f"{joined(leaders)}: {number(scenario.value(leaders[0], 'verify_ms'))} ms. That model lets "
        "no signature limit a block; the mainnet scenario shows what size costs."
    )


def _fastest(results: Results) -> Iterator[str]:
    for name, operation in (("benchmark/summary", "verify"), ("benchmark/kem", "decapsulate")):
        if (table := measured(results, name)).empty:
            continue
        rows = at_first_message_size(table[table["operation"] == operation]).set_index("label")
        low, high = (rows[end].fillna(rows["mean_ms"]) for end in ("ci_low_ms", "ci_high_ms"))
        leaders = firsts(rank_intervals({v: (low[v], high[v]) for v in rows.index}))
        least_ms = number(rows["mean_ms"][leaders].min())
        yield f"Fastest to {operation}: {joined(leaders)}, at {least_ms} ms."
