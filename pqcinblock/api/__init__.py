"""The Python API. Options are the command line's flags, with underscores for hyphens."""

import contextlib
import json
import logging
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pqcinblock.analysis import select as selecting
from pqcinblock.analysis.commands import Compare
from pqcinblock.analysis.figure import chosen_chart
from pqcinblock.analysis.running import run_analysis
from pqcinblock.analysis.sources import load_folder
from pqcinblock.api.arguments import FilePath, Times, as_path, in_api_words, plain
from pqcinblock.config.figure_options import FigureOptions
from pqcinblock.config.options import options_of
from pqcinblock.config.request import parse_request, validated
from pqcinblock.config.settings import Execution
from pqcinblock.core.errors import InputError as InputError
from pqcinblock.core.errors import did_you_mean
from pqcinblock.core.results import Results as Results
from pqcinblock.pipeline.running import run_question
from pqcinblock.plugin import Variant as Variant
from pqcinblock.questions import questions

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger("pqcinblock")


class _LogReporter:
    def notice(self, text: str) -> None:
        logger.info(text)

    def warning(self, text: str) -> None:
        logger.warning(text)

    def progress(self, stage: str, done: int, total: int, detail: str) -> None:
        logger.debug("%s %d/%d %s", stage, done, total, detail)


@contextlib.contextmanager
def _own_words() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(in_api_words(str(error))) from None


def _log_notes(results: Results) -> None:
    for note in results.table("notes").get("note", []):
        logger.warning(in_api_words(note))


def _study(kind: str, options: dict[str, Any], times: Any = None) -> Results:
    """Without `output_dir` or `resume`, nothing is left on disk."""
    keeps_files = bool(options.get("output_dir") or options.get("resume"))
    given = options.pop("input_file", None)
    times = given if times is None else times
    options = plain(options)
    with tempfile.TemporaryDirectory() as scratch, _own_words():
        if times is not None:
            sources = enumerate(times if isinstance(times, list | tuple) else [times])
            options["input_file"] = [as_path(s, Path(scratch, f"times-{n}")) for n, s in sources]
        if not keeps_files:
            options["output_dir"] = Path(scratch, "study")
        request = parse_request(questions()[kind], options)
        results, _ = run_question(request, _LogReporter(), writes_files=keeps_files)
    _log_notes(results)
    for failure in results.failures.to_dict("records"):
        warnings.warn(
            f"{failure['variant'] or failure['provider']}: {failure['reason']}", stacklevel=3
        )
    return results


def _as_results(source: Any, function: str) -> Results:
    if isinstance(source, str | os.PathLike):
        return load(source)
    if not isinstance(source, Results):
        raise InputError(
            f"{function} takes Results or a results folder, not {type(source).__name__}; "
            "run(input_file=times) gives Results"
        )
    return source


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


def sweep(times: Times, vary: Mapping[str, Any], **options: Any) -> pd.DataFrame:
    """Simulates each point of the grid. Returns the rows of sweep.csv."""
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("vary should map keys to their values, as in {'adoption': [0.5, 1]}")
    grid = [
        f"{key}={values if isinstance(values, str) else json.dumps(values, default=str)}"
        for key, values in plain(vary).items()
    ]
    return _study("sweep", {**options, "vary": grid}, times).table("sweep")


def break_even(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Finds what would restore today's capacity. Returns the rows of break-even.csv."""
    return _study("break-even", options, times).table("break-even")


def replay(
    blocks: FilePath | Iterable[FilePath], times: Times | None = None, **options: Any
) -> pd.DataFrame:
    """Re-signs real blocks. Returns the rows of replay.csv."""
    return _study("replay", {**options, "blocks": blocks}, times).table("replay")


def migration(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Days to move Bitcoin's UTXO set. Returns the rows of migration.csv."""
    return _study("migration", options, times).table("migration")


def cost(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Prices single transactions. Returns the rows of cost.csv."""
    return _study("cost", options, times).table("cost")


def worst_case(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Finds the worst valid blocks. Returns the rows of worst-case.csv."""
    return _study("worst-case", options, times).table("worst-case")


def proposals(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Sets the published proposals side by side. Returns the rows of proposals.csv."""
    return _study("proposals", options, times).table("proposals")


def sensitivity(times: Times | None = None, **options: Any) -> pd.DataFrame:
    """Ranks the assumed values by how far each moves a metric. Returns sensitivity.csv's rows."""
    return _study("sensitivity", options, times).table("sensitivity")


def compare(*studies: Results | FilePath, **options: Any) -> pd.DataFrame:
    """Tests for differences between machines or libraries. Returns the rows of compare.csv."""
    given = [each for s in studies for each in (s if isinstance(s, list | tuple) else [s])]
    with _own_words():
        request = parse_request(Compare, plain(options))
        loaded = [_as_results(study, "compare") for study in given]
        (results,) = run_analysis(request, _LogReporter(), loaded).results
    _log_notes(results)
    return results.table("compare")


def select(results: Results | FilePath, require: str | Iterable[str]) -> pd.DataFrame:
    """Each scheme, whether it meets every rule, and why not."""
    rules = [require] if isinstance(require, str) else list(map(str, require))
    with _own_words():
        return selecting.select([_as_results(results, "select")], rules)


def load(folder: FilePath) -> Results:
    """A saved study, finished or not. It needs no cryptographic library."""
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"load takes the path of a results folder, not {type(folder).__name__}")
    with _own_words():
        return load_folder(Path(folder).expanduser())


def plot(
    results: Results | FilePath,
    chart: str | None = None,
    size: str = Execution.figure_size,
    **options: Any,
) -> "Figure":
    """The chart with this file name, such as `operations-level-1`; by default the first.

    The options are those of `pqcinblock figure`.
    """
    from pqcinblock.visualizer.plots.rendering import draw

    known, study = options_of(FigureOptions), _as_results(results, "plot")
    if name := next((name for name in options if name not in known), None):
        raise InputError(f"unknown option {name!r} for plot{did_you_mean(name, known)}")
    try:
        checked = validated(FigureOptions, {"figure_size": size} | plain(options))
        chosen = chosen_chart(study, chart, checked)
    except InputError as error:
        raise InputError(in_api_words(str(error).replace("--figure-size", "size"))) from None
    return draw(chosen, checked.figure_size, checked.width, checked.height)
