"""Gathers the findings, tables, notes and charts of one result, or of several side by side."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from pqcinblock.core.declarations import TableDeclaration
from pqcinblock.core.mismatches import mismatches
from pqcinblock.core.names import listed, slug
from pqcinblock.core.results import Results
from pqcinblock.datasets.standing import flagged, standing_of
from pqcinblock.plugin import CLASSICAL
from pqcinblock.visualizer.answers import attribute_of, part_of
from pqcinblock.visualizer.charts.benchmark import benchmark_charts
from pqcinblock.visualizer.charts.chart import Chart
from pqcinblock.visualizer.charts.machines import machine_charts
from pqcinblock.visualizer.marks import FALLBACK, footnotes, key_notes
from pqcinblock.visualizer.report.page import Page
from pqcinblock.visualizer.schemes import schemes_of
from pqcinblock.visualizer.tables import benchmark
from pqcinblock.visualizer.tables.assumptions import assumptions_sheet
from pqcinblock.visualizer.tables.sheet import Cell, Sheet, plain_sheet
from pqcinblock.visualizer.wording import joined

SCHEMES = TableDeclaration("schemes", "Schemes")
MISSING = TableDeclaration("missing", "Planned, but missing")
CSV_ONLY = ["assumed", "fair_gas_by_rate"]
"""A note gives the first. The second is no fair price, unless `verify_gas` shows it as chosen."""


def incompleteness(results: Results) -> Iterator[str]:
    lacking = [*results.table("missing").get("variant", []), *results.failures.get("variant", [])]
    if "missing" in results.tables or any(lacking):
        names = listed(name for name in lacking if isinstance(name, str) and name)
        what = f"work on {names}" if names else "some of its work"
        warning = f"These results are incomplete: {what} is missing or failed."
        yield f"{warning} Ranks and findings cover only the rest."


def findings_of(results: Results) -> list[str]:
    """One paragraph for each thing to say."""
    paragraphs, labels = list(incompleteness(results)), schemes_of(results)["label"].to_dict()
    for finding in part_of(results, "findings"):
        if text := " ".join(finding.sentences):
            # A long list of names is cut short, so only the text tells whether the sign shows.
            marked = {
                ("", str(variant)) for variant, label in labels.items() if label + FALLBACK in text
            }
            causes = footnotes(results, FALLBACK, marked)
            paragraphs.append(" ".join([text, *causes, *key_notes(results, finding.keys)]))
    return paragraphs


def _with_schemes(sheet: Sheet, schemes: Mapping[Any, Mapping[Any, Any]]) -> Sheet:
    """Gives rows that name a variant its label, level and family."""
    rows = []
    for row in sheet.rows:
        if scheme := schemes.get(row.variant):
            row = replace(row, level=scheme["level_group"], family=scheme["family"])
        if "variant" in row.cells:
            label = scheme["label"] if scheme else flagged(row.variant)
            row = replace(row, cells={**row.cells, "variant": Cell(label)})
        rows.append(row)
    return replace(sheet, rows=rows)


def _with_footnotes(sheet: Sheet, results: Results) -> Sheet:
    signs = "".join(cell.mark for row in sheet.rows for cell in row.cells.values())
    shown = {(row.chain, row.variant) for row in sheet.rows if row.chain}
    notes = [*footnotes(results, signs, shown), *key_notes(results, sheet.keys)]
    return replace(sheet, footnotes=notes)


def sheets_of(results: Results) -> list[Sheet]:
    manifest = results.manifest
    sheets = [*benchmark.time_sheets(results), *part_of(results, "sheets")]
    shown = {sheet.table for sheet in sheets}
    of_chains = (table for chain in manifest.chains for table in chain.tables)
    for declared in (*manifest.tables, *of_chains, SCHEMES, MISSING):
        if declared.name in results.tables and declared.name not in shown:
            name = declared.name.rpartition("/")[2]
            table = results.table(declared.name).drop(columns=CSV_ONLY, errors="ignore")
            sheets.append(plain_sheet(name, declared.title, table, declared.is_main))
            shown.add(declared.name)
    sheets.append(assumptions_sheet(results))
    schemes = schemes_of(results).to_dict("index")
    return [_with_footnotes(_with_schemes(s, schemes), results) for s in sheets if s.rows]


def _security_notes(results: Results) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for table in ("schemes", "benchmark/kem"):
        for row in results.table(table).to_dict("records"):
            if note := standing_of(row["variant"], row["public_key_bytes"]).security_note:
                names.setdefault(note, []).append(row["variant"])
    yield from (f"{listed(variants)}: {note}" for note, variants in names.items())


def _notes(results: Results) -> Iterator[str]:
    if results.manifest.settings.get("quick"):
        yield "This is a --quick run: it has fewer samples, nodes and replications than a full one."
    yield from results.table("notes").get("note", [])
    if any(
        (table.get("variant", pd.Series()) == CLASSICAL).any() for table in results.tables.values()
    ):
        yield "`today` is the chain as it is; `classical` is its signatures under the new rules."
    yield from _security_notes(results)
    manifest = results.manifest
    scenarios: dict[tuple[str, str], list[str]] = {}
    for scenario in manifest.scenarios:
        chain = manifest.declaration(scenario.chain, scenario.name)
        if caveat := f"{chain.caveat} {scenario.caveat}".strip():
            scenarios.setdefault((chain.title, caveat), []).append(scenario.name)
    for (title, caveat), names in scenarios.items():
        yield f"{title}, {', '.join(names)}: {caveat}"


def _manifests(results: Results) -> dict[str, Any]:
    """Its own, then those of the results that it was made from."""
    return {results.name: results.manifest.as_dict()} | results.manifest.sources


def _filterable(results: Results) -> Iterator[tuple[str, dict[str, Any]]]:
    """The level is the one that stands after known attacks."""
    for variant, scheme in schemes_of(results).to_dict("index").items():
        level = scheme.get("assessed_level", scheme["level"])
        known = {name: scheme[name] for name in ("label", "family", "status")}
        yield str(variant), known | {"level": int(level) if level > 0 else 0}


def page_of(studies: Sequence[Results]) -> Page:
    """With several studies, each sentence and table says whose it is."""

    def signed(study: Results, text: str) -> str:
        return f"{study.name}: {text}" if len(studies) > 1 else text

    sheets = [
        replace(sheet, name=slug(signed(study, sheet.name)), title=signed(study, sheet.title))
        for study in studies
        for sheet in sheets_of(study)
    ]
    title = "Benchmark results"
    if chains := sorted({c.title for study in studies for c in study.manifest.chains}):
        title = f"What post-quantum signatures would do to {joined(chains, most=6)}"
    return Page(
        title=attribute_of(studies[0], "TITLE", title),
        findings=[signed(study, finding) for study in studies for finding in findings_of(study)],
        sheets=sheets,
        notes=[*mismatches(studies), *(signed(s, note) for s in studies for note in _notes(s))],
        failures=[signed(study, failure) for study in studies for failure in study.failure_lines],
        manifests={name: m for study in studies for name, m in _manifests(study).items()},
        tables_folder=attribute_of(studies[0], "TABLES_FOLDER", Page.tables_folder),
        studies=[study.manifest for study in studies],
        schemes={variant: own for study in studies for variant, own in _filterable(study)},
    )


def with_footnotes(chart: Chart, results: Results) -> Chart:
    """A chart travels alone, so it says what it lacks too."""
    signs, shown = (
        "".join(set(chart.data.get("mark", []))),
        {(chart.chain, v) for v in chart.variants},
    )
    notes = [*footnotes(results, signs, shown), *key_notes(results, chart.keys)]
    return replace(chart, footnotes=[*incompleteness(results), *chart.footnotes, *notes])


def charts_of(studies: Sequence[Results]) -> list[Chart]:
    """The one that best answers the question comes first. Of several, each has its own folder."""
    charts = list(machine_charts(studies)) if len(studies) > 1 else []
    for study in studies:
        for chart in (*part_of(study, "charts"), *benchmark_charts(study)):
            chart = with_footnotes(chart, study)
            name, title = f"{slug(study.name)}/{chart.name}", f"{study.name}: {chart.title}"
            charts.append(replace(chart, name=name, title=title) if len(studies) > 1 else chart)
    names = distinct([chart.name for chart in charts])
    return [replace(chart, name=name) for chart, name in zip(charts, names, strict=True)]


def distinct(names: Sequence[str]) -> Iterator[str]:
    """Numbers the repeats, since two of the user's names can have one slug."""
    seen: Counter[str] = Counter()
    for name in names:
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}--{seen[name]}"
