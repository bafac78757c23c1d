"""One figure, as its author wants it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pqcinblock.analysis.narrowing import narrowed, variants_named
from pqcinblock.analysis.sources import studies_in
from pqcinblock.config.figure_options import FigureOptions
from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.results import Results
from pqcinblock.datasets.standing import flagged
from pqcinblock.plugin import TODAY
from pqcinblock.results.files import as_csv
from pqcinblock.visualizer.charts.chart import Chart, bar_chart, metric_panels
from pqcinblock.visualizer.marks import footnotes
from pqcinblock.visualizer.report.contents import charts_of
from pqcinblock.visualizer.scenario_result import scenario_results
from pqcinblock.visualizer.schemes import schemes_of

TEXT_COLUMNS = ("label", "panel", "series", "row")


def charts_by_name(studies: list[Results]) -> dict[str, Chart]:
    return {each.name.rpartition("/")[2]: each for each in charts_of(studies)}


def _of_metrics(study: Results, options: FigureOptions) -> Chart:
    parts = [part for part in scenario_results(study) if not part.keys]
    if wanted := (options.scenario or "").casefold():
        stems = ", ".join(part.stem for part in parts)
        parts = [p for p in parts if wanted in (p.chain, p.scenario.name.casefold(), p.stem)]
        if not parts:
            raise InputError(f"--scenario {options.scenario}: these results have {stems or 'none'}")
    if wanted != "paper":
        parts = [part for part in parts if part.has_capacity] or parts
    known = {metric for part in parts for metric in part.rows["metric"]}
    if name := next((name for name in options.metric if name not in known), None):
        raise InputError(
            f"--metric {name}: this study has no such metric{did_you_mean(name, known)}"
        )
    panels = [metric_panels(part.rows, part.declaration, options.metric) for part in parts]
    data = pd.concat(
        own.assign(panel=f"{part.place}: " * (len(parts) > 1) + own["panel"])
        for part, own in zip(parts, panels, strict=True)
    )
    chart = bar_chart("metrics", "; ".join(part.title for part in parts), data)
    return replace(chart, footnotes=footnotes(study, "".join(set(chart.data["mark"]))))


def _in_order(chart: Chart, study: Results, variants: list[str]) -> pd.DataFrame:
    labels = schemes_of(study)["label"]
    ordered = variants if TODAY in variants else [TODAY, *variants]
    places = {labels.get(v, flagged(v)): place for place, v in enumerate(ordered)}
    return chart.data.sort_values(
        "label",
        key=lambda own: own.map(lambda label: places.get(chart.scheme_label(label))),
        kind="stable",
    )


def _new_names(options: FigureOptions) -> Iterator[tuple[str, str]]:
    for text in options.label:
        old, equals, new = text.partition("=")
        if not equals:
            raise InputError(f"--label {text}: write it as OLD=NEW")
        is_quoted = len(new) > 1 and new[0] == new[-1] == '"' and '"' not in new[1:-1]
        yield old, json.loads(new) if is_quoted else new  # From Python, it comes as JSON.


def _renamed(chart: Chart, options: FigureOptions) -> pd.DataFrame:
    data = chart.data
    columns = [name for name in TEXT_COLUMNS if name in data]
    texts = {text for column in columns for text in data[column]}
    for old, new in _new_names(options):
        if not (found := {text for text in texts if old in (text, chart.scheme_label(text))}):
            raise InputError(f"--label {old}: the chart has no such text{did_you_mean(old, texts)}")
        if new in texts - found:
            raise InputError(f"--label {old}: the chart already has {new!r}")
        data = data.replace({column: dict.fromkeys(found, new) for column in columns})
        texts = texts - found | {new}
    return data


def chosen_chart(results: Results, name: str | None, options: FigureOptions) -> Chart:
    """With no name and no metric, the first."""
    studies = studies_in(results)
    if variants := variants_named(studies, options.sign):
        studies = [narrowed(study, variants) for study in studies]
        if results.manifest.kind == "paper":  # Its charts then show all that is left.
            manifest = results.manifest.model_copy(update={"settings": {"sign": variants}})
            studies = [replace(studies[0], manifest=manifest)]
    if options.metric and (name or len(studies) > 1):
        raise InputError("--metric takes one study, and no chart's name")
    if options.metric:
        chart = _of_metrics(studies[0], options)
    else:
        charts = charts_by_name(studies)
        if (name := name or next(iter(charts), "")) not in charts:
            hint = did_you_mean(name, charts)
            raise InputError(f"no chart {name!r}{hint}; this study has {', '.join(charts)}")
        chart = charts[name]
    if options.scale and chart.plot not in ("bars", "curves"):
        raise InputError(f"--scale is for bars and curves, and {name} is neither")
    if variants and "label" in chart.data:
        chart = replace(chart, data=_in_order(chart, studies[0], variants))
    return replace(
        chart,
        title=chart.title if options.title is None else options.title,
        data=_renamed(chart, options),
        options={**chart.options, **({"scale": options.scale} if options.scale else {})},
    )


def save_figure(chart: Chart, path: Path, options: FigureOptions) -> Iterator[Path]:
    """Without a height, a chart that is taller than a page is saved in parts."""
    from pqcinblock.visualizer.plots import rendering  # Matplotlib is slow to import.

    suffix, size = path.suffix.casefold().removeprefix("."), options.figure_size
    if suffix not in (*rendering.FORMATS, "csv") or not path.parent.is_dir():
        raise InputError(f"-o {path}: give a .pdf, .svg, .png or .csv in a folder that exists")
    if suffix == "csv":
        path.write_text(as_csv(chart.data), encoding="utf-8")
        yield path
        return
    for part in [chart] if options.height else rendering.pages(chart, size, options.width):
        own = path.with_stem(path.stem + part.name.removeprefix(chart.name))
        figure = rendering.draw(part, size, options.width, options.height)
        own.write_bytes(rendering.files_of(figure, [suffix])[suffix])
        yield own
