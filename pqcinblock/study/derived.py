"""The commands that work from saved results: report, compare and paper."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pqcinblock
from pqcinblock.errors import InputError
from pqcinblock.records import Reporter, Results
from pqcinblock.results.folder import ResultsFolder, refuse_if_used
from pqcinblock.results.loading import load_results
from pqcinblock.study.publishing import publish, write_page
from pqcinblock.study.settings import Execution, Settings
from pqcinblock.visualizer.report import Page
from pqcinblock.visualizer.sheets import plain_sheet


def load_studies(paths: Sequence[Path]) -> list[Results]:
    """Folders with one name are numbered."""
    studies = [load_results(ResultsFolder.open(path)) for path in paths]
    names = [study.name for study in studies]
    return [
        replace(study, name=f"{study.name} ({number})") if names.count(study.name) > 1 else study
        for number, study in enumerate(studies, 1)
    ]


def _new_folder(
    kind: str, studies: Sequence[Results], execution: Execution, **more: object
) -> ResultsFolder:
    sources = {study.name: study.manifest for study in studies}
    manifest = {"kind": kind, "pqcinblock": pqcinblock.__version__, "sources": sources, **more}
    return ResultsFolder.create(execution.output_dir, manifest)


def redraw(
    paths: Sequence[Path], execution: Execution, reporter: Reporter
) -> tuple[list[Results], Path]:
    """One folder is redrawn where it is, unless another is named. Several are merged."""
    studies = load_studies(paths)
    if len(paths) == 1 and (execution.output_dir or paths[0]).resolve() == paths[0].resolve():
        folder = ResultsFolder.open(paths[0])
        folder.lock()
    else:
        folder = _new_folder("report", studies, execution)
    with folder:
        publish(studies, folder, execution, reporter)
    return studies, folder.path


def compare(paths: Sequence[Path], execution: Execution, reporter: Reporter) -> Page:
    """Files are written only if an output folder is named."""
    from pqcinblock.study import comparison

    studies = load_studies(paths)
    table, warnings = comparison.compare(studies)
    different = int(table["verdict"].isin(["slower", "faster"]).sum())
    tests = "; ".join(table["test"].unique())
    finding = f"{different} of {len(table)} comparisons show a difference ({tests})."
    sheet = plain_sheet(
        "compare", "Other against reference, by the medians of rounds", table.drop(columns="test")
    )
    page = Page(
        "Comparison",
        [finding],
        [sheet],
        warnings,
        {study.name: study.manifest for study in studies},
    )
    if execution.output_dir:
        from pqcinblock.visualizer.gallery import comparison_charts

        with _new_folder("compare", studies, execution) as folder:
            folder.write_table("compare", table)
            write_page(
                folder,
                page,
                comparison_charts(table) if execution.charts else [],
                execution,
                reporter,
            )
    return page


def rebuild_paper(
    paths: Sequence[Path], settings: Settings, execution: Execution, reporter: Reporter
) -> tuple[Page, Path]:
    from pqcinblock.study.paper import CREDIT, paper_tables
    from pqcinblock.visualizer.paper_figures import paper_charts, paper_sheets

    if settings.runs_simulator == 0:
        raise InputError("--runs-simulator 0 leaves no Table VI; give 1 or more")
    refuse_if_used(execution.output_dir)
    studies = load_studies(paths)
    with _new_folder("paper", studies, execution, seed=settings.seed) as folder:
        table_v, table_vi = paper_tables(
            studies, settings.seed, settings.runs_simulator, execution.jobs
        )
        folder.write_table("table-v", table_v)
        folder.write_table("table-vi", table_vi)
        worst = table_vi["difference"].abs().groupby(table_vi["chain"]).max()
        finding = (
            f"Simulated afresh, every mean of Table VI is within {worst['bitcoin']:.2%} of "
            f"the published one for Bitcoin, and within {worst['ethereum']:.2%} for Ethereum."
        )
        notes = [
            f"The published benchmark figures and Table VI are from {CREDIT}.",
            "Ethereum's agreement is a calibration: the paper's gas data is not available, "
            "and a sample stands in.",
        ]
        manifests = {study.name: study.manifest for study in studies}
        page = Page(
            "The PQCinBlock paper, rebuilt",
            [finding],
            paper_sheets(table_v, table_vi, CREDIT),
            notes,
            manifests,
        )
        charts = list(paper_charts(table_v, table_vi)) if execution.charts else []
        write_page(folder, page, charts, execution, reporter, tables_in="")
    return page, folder.path
