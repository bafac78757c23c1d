"""Writes what people read: CSVs, Markdown and LaTeX tables, figures, and the report."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from pqcinblock.records import Reporter, Results
from pqcinblock.results.folder import ResultsFolder
from pqcinblock.study.executors import run_all
from pqcinblock.study.settings import Execution
from pqcinblock.visualizer.findings import findings
from pqcinblock.visualizer.markup import as_latex, as_markdown
from pqcinblock.visualizer.report import Page, Picture, as_html
from pqcinblock.visualizer.sheets import study_sheets
from pqcinblock.visualizer.wording import slug

if TYPE_CHECKING:
    from pqcinblock.visualizer.chart import Chart


def _remarks(results: Results) -> list[str]:
    failures = [
        f"Failed: {f['variant'] or f['provider']}: {f['reason']}"
        for f in results.failures.to_dict("records")
    ]
    caveats = [
        f"{s['chain'].capitalize()}, {s['name']}: {s['caveat']}"
        for s in results.manifest["scenarios"]
        if s["caveat"]
    ]
    return [*failures, *results.table("notes").get("note", []), *caveats]


def study_page(studies: Sequence[Results]) -> Page:
    """With several studies, each sentence and table says whose it is."""

    def signed(study: Results, text: str) -> str:
        return f"{study.name}: {text}" if len(studies) > 1 else text

    sheets = [
        replace(sheet, name=slug(signed(study, sheet.name)), title=signed(study, sheet.title))
        for study in studies
        for sheet in study_sheets(study)
    ]
    chains = sorted(
        {s["chain"].capitalize() for study in studies for s in study.manifest["scenarios"]}
    )
    return Page(
        f"What post-quantum signatures would do to {' and '.join(chains)}"
        if chains
        else "Benchmark results",
        [signed(study, finding) for study in studies for finding in findings(study)],
        sheets,
        [signed(study, remark) for study in studies for remark in _remarks(study)],
        {study.name: study.manifest for study in studies},
    )


def publish(
    studies: Sequence[Results], folder: ResultsFolder, execution: Execution, reporter: Reporter
) -> None:
    for name in dict.fromkeys(name for study in studies for name in study.tables):
        tables = {study.name: study.table(name) for study in studies if name in study.tables}
        merged = (
            pd.concat(tables, names=["machine"]).reset_index(0)
            if len(studies) > 1
            else studies[0].table(name)
        )
        folder.write_table(name, merged)
    charts: Sequence[Chart] = ()
    if execution.charts:
        from pqcinblock.visualizer import gallery  # Matplotlib is slow to import.

        charts = (
            gallery.machine_charts(studies)
            if len(studies) > 1
            else gallery.study_charts(studies[0])
        )
    write_page(folder, study_page(studies), charts, execution, reporter)


def write_page(
    folder: ResultsFolder,
    page: Page,
    charts: Sequence["Chart"],
    execution: Execution,
    reporter: Reporter,
    tables_in: str = "tables/",
) -> None:
    seen: Counter[str] = Counter()
    for sheet in page.sheets:
        seen[sheet.name] += 1
        stem = tables_in + sheet.name + (f"--{seen[sheet.name]}" if seen[sheet.name] > 1 else "")
        folder.write(f"{stem}.md", as_markdown(sheet))
        folder.write(f"{stem}.tex", as_latex(sheet))
    pictures = _write_charts(folder, charts, execution, reporter) if charts else []
    folder.write("report.html", as_html(page, pictures))


def _write_charts(
    folder: ResultsFolder, charts: Sequence["Chart"], execution: Execution, reporter: Reporter
) -> list[Picture]:
    from pqcinblock.visualizer.chart import render
    from pqcinblock.visualizer.theme import Theme

    pictures = {}
    with closing(
        run_all(partial(render, theme=Theme(execution.figure_size)), charts, execution.jobs)
    ) as finished:
        for index, files in finished:
            if isinstance(files, BaseException):
                raise files
            chart = charts[index]
            folder.write_table(chart.name, chart.data)
            for suffix, content in files.items():
                folder.write(f"{chart.name}.{suffix}", content)
            pictures[index] = Picture(chart.title, files["svg"], chart.chain, chart.level)
            reporter.progress("Drawing", len(pictures), len(charts), "")
    # The report opens with the first chart, drawn narrow so that a phone can read it too.
    pictures[0] = replace(pictures[0], svg=render(charts[0], Theme("ieee-1"))["svg"])
    return [pictures[index] for index in sorted(pictures)]
