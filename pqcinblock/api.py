"""The Python API. Options are the command line's flags, with underscores for hyphens."""

import logging
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pqcinblock.analysis.sources import load_folder
from pqcinblock.config.request import parse_request, validated
from pqcinblock.config.settings import Execution
from pqcinblock.errors import InputError as InputError
from pqcinblock.errors import did_you_mean
from pqcinblock.loaded import Results as Results
from pqcinblock.pipeline.running import run_question
from pqcinblock.plugin import Variant as Variant
from pqcinblock.questions import questions
from pqcinblock.results.files import as_csv
from pqcinblock.visualizer.report.contents import charts_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FilePath = str | os.PathLike[str]
Times = FilePath | pd.DataFrame
"""A results folder, a file that `--input-file` reads, or a frame with such a file's columns."""
logger = logging.getLogger("pqcinblock")


class _LogReporter:
    def notice(self, text: str) -> None:
        logger.info(text)

    def progress(self, stage: str, done: int, total: int, detail: str) -> None:
        logger.debug("%s %d/%d %s", stage, done, total, detail)


def _study(kind: str, options: dict[str, Any], times: Times | None = None) -> Results:
    """Without `output_dir` or `resume`, nothing is left on disk."""
    keeps_files = bool(options.get("output_dir") or options.get("resume"))
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(times, pd.DataFrame):
            Path(scratch, "times.csv").write_text(as_csv(times), encoding="utf-8")
            times = Path(scratch, "times.csv")
        if times is not None:
            options["input_file"] = times
        if not keeps_files:
            options["output_dir"] = Path(scratch, "study")
        request = parse_request(questions()[kind], options)
        results, _ = run_question(request, _LogReporter(), writes_files=keeps_files)
    for note in results.table("notes").get("note", []):
        logger.warning(note)
    for failure in results.failures.to_dict("records"):
        warnings.warn(
            f"{failure['variant'] or failure['provider']}: {failure['reason']}", stacklevel=3
        )
    return results


def run(**options: Any) -> Results:
    """A whole study, as `pqcinblock` runs it."""
    return _study("study", options)


def measure(sign: str | Sequence[str] = (), **options: Any) -> pd.DataFrame:
    """Benchmarks these families or variants. Returns the rows of benchmark/summary.csv."""
    results = _study("study", {**options, "sign": sign, "runs_simulator": 0})
    return pd.concat([results.benchmark, results.table("benchmark/kem")], ignore_index=True)


def simulate(times: Times, **options: Any) -> pd.DataFrame:
    """Simulates the chains from known times. Returns the rows of simulator/summary.csv."""
    return _study("study", options, times).simulation


def sweep(times: Times, vary: Mapping[str, Iterable[Any]], **options: Any) -> pd.DataFrame:
    """Simulates each point of the grid. Returns the rows of sweep.csv."""
    grid = {
        key: pd.Series(list(values)).tolist() for key, values in vary.items()
    }  # No NumPy types.
    return _study("sweep", {**options, "vary": grid}, times).table("sweep")


def load(folder: FilePath) -> Results:
    """A saved study, finished or not. It needs no cryptographic library."""
    return load_folder(Path(folder))


def plot(
    results: Results | FilePath, chart: str | None = None, size: str = Execution.figure_size
) -> "Figure":
    """The chart with this file name, such as `operations-level-1`; by default the first."""
    from pqcinblock.visualizer.plots.rendering import draw

    size = validated(Execution, {"figure_size": size}).figure_size
    study = results if isinstance(results, Results) else load(results)
    charts = {each.name.rpartition("/")[2]: each for each in charts_of([study])}
    name = chart or next(iter(charts), "")
    if name not in charts:
        raise InputError(
            f"no chart {name!r}{did_you_mean(name, charts)}; this study has {', '.join(charts)}"
        )
    return draw(charts[name], size)
