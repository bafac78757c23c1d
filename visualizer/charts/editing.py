"""The changes that an author makes to a chart: its panels, and the names in it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pqcinblock.core.errors import InputError, did_you_mean
from pqcinblock.core.names import slug
from pqcinblock.visualizer.charts.chart import Chart
from pqcinblock.visualizer.terms.columns import column_named
from pqcinblock.visualizer.terms.keys import heading_of

TEXT_COLUMNS = ("label", "panel", "series", "row")


def _panel_named(name: str, panels: Sequence[str], headings: Mapping[str, str]) -> str:
    """By its heading, by words that only it has, or by the name of its column or key."""
    wanted = slug(headings.get(name) or column_named("", heading_of(name)).heading)
    found = [panel for panel in panels if slug(panel) == wanted]
    found = found or [panel for panel in panels if f"-{wanted}-" in f"-{slug(panel)}-"]
    if len(found) != 1:
        cause = "several panels have those words" if found else "the chart has no such panel"
        raise InputError(f"--panel {name}: {cause}; choose from {'; '.join(found or panels)}")
    return found[0]


def with_panels(chart: Chart, names: Sequence[str], headings: Mapping[str, str]) -> Chart:
    """Only these, in this order. `headings` are those of the metrics, by name."""
    if "panel" not in chart.data:
        raise InputError("--panel is for a chart that has panels, and this one has none")
    panels = list(chart.data["panel"].unique())
    places = {_panel_named(name, panels, headings): place for place, name in enumerate(names)}
    rows = chart.data[chart.data["panel"].isin(places)]
    rows = rows.sort_values("panel", key=lambda own: own.map(places), kind="stable")
    signs = set("".join(rows.get("mark", [])))
    footnotes = [note for note in chart.footnotes if note[0] in signs or note[0].isalpha()]
    return replace(chart, data=rows, footnotes=footnotes)


def _new_text(chart: Chart, text: str, old: str, new: str) -> str | None:
    """None unless `old` names the text. A level, and a flag after a plain name, stay."""
    scheme = chart.scheme_label(text)
    if text in (old, heading_of(old)):
        return new
    if scheme == old or scheme.startswith(f"{old} ("):
        return text.replace(old, new, 1)
    return None


def renamed(chart: Chart, renamings: Mapping[str, str]) -> Chart:
    data, options = chart.data, dict(chart.options)
    columns = [name for name in TEXT_COLUMNS if name in data]
    axes = [name for name in ("x_label", "unit") if name in options]
    for old, new in renamings.items():
        texts = {*(text for name in columns for text in data[name]), *(options[a] for a in axes)}
        changes = {t: own for t in texts if (own := _new_text(chart, t, old, new)) is not None}
        if not changes:
            raise InputError(f"--label {old}: the chart has no such text{did_you_mean(old, texts)}")
        if taken := (texts - changes.keys()) & set(changes.values()):
            raise InputError(f"--label {old}: the chart already has {taken.pop()!r}")
        data = data.replace(dict.fromkeys(columns, changes))
        options |= {name: changes.get(options[name], options[name]) for name in axes}
    return replace(chart, data=data, options=options)
