"""report.html: one file that opens offline."""

import base64
import csv
import gzip
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from pqcinblock.core.manifest import Manifest
from pqcinblock.core.spreadsheet import guard
from pqcinblock.datasets import PAPER_CREDIT
from pqcinblock.visualizer.report import glossary, what_if
from pqcinblock.visualizer.tables.sheet import Sheet

TEMPLATES = Path(__file__).parent
MOST_PICTURE_BYTES = 5_000_000
"""Compressed. Beyond this, the page only names the charts, so that it can still be mailed."""


def packed(content: bytes | str) -> Markup:
    """The page unpacks it."""
    data = content.encode() if isinstance(content, str) else content
    return Markup(base64.b64encode(gzip.compress(data, 9, mtime=0)).decode())


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    svg: bytes
    numbers_csv: str
    chain: str = ""
    labels: Sequence[str] = ()
    """Of the schemes that it may show."""

    @property
    def address(self) -> Markup:
        return Markup(f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}")


@dataclass(frozen=True)
class Page:
    title: str
    findings: Sequence[str]
    sheets: Sequence[Sheet]
    notes: Sequence[str] = ()
    failures: Sequence[str] = ()
    """What failed, and why."""
    manifests: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Of the studies behind the page, by name."""
    tables_folder: str = "tables/"
    studies: Sequence[Manifest] = ()
    schemes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Variant -> its label, family, status and level, for the filters."""


def _sheet_csv(sheet: Sheet) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(guard, sheet.headings))
    for row in sheet.rows:
        cells = (sheet.cell(row, heading) for heading in sheet.headings)
        writer.writerow(guard(cell.text) if cell.value is None else cell.value for cell in cells)
    return text.getvalue()


def _folders(value: Any) -> Iterator[str]:
    """Of every absolute path in a manifest."""
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for item in value:
            yield from _folders(item)
    elif isinstance(value, str):
        path = Path(value.rpartition("=")[2])  # The text may be KEY=PATH.
        if path.is_absolute() and len(path.parts) > 2:
            yield f"{path.parent}/"


def _within_budget(pictures: Sequence[Picture]) -> Iterator[tuple[Picture, Markup | None]]:
    left_bytes = MOST_PICTURE_BYTES
    for picture in pictures:
        svg = packed(picture.svg) if left_bytes > 0 else None
        left_bytes -= len(svg or "")
        yield picture, svg


def _importance(sheet: Sheet) -> tuple[bool, ...]:
    is_of_a_chain = any(row.chain for row in sheet.rows)
    return not sheet.is_main, not is_of_a_chain, sheet.is_of_paper_model


def as_html(
    page: Page, pictures: Sequence[Picture], what_ifs: Sequence[what_if.WhatIf] = ()
) -> str:
    folders = sorted(set(_folders(page.manifests)), key=len, reverse=True)

    def without_folders(value: Any) -> Any:
        """The page gets sent to others."""
        if isinstance(value, Markup):
            return value
        value = str(value)
        for folder in folders:
            value = value.replace(folder, "")
        return value

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=without_folders,
    )
    environment.filters |= {
        "packed": packed,
        "as_json": json.dumps,
        "sheet_csv": lambda sheet: without_folders(_sheet_csv(sheet)),
    }
    rows = [row for sheet in page.sheets for row in sheet.rows]
    terms = glossary.terms_of(page.studies)
    shown = {(r.chain, h) for sheet in page.sheets for r in sheet.rows[:1] for h in sheet.headings}
    return environment.get_template("report.html").render(
        page=page,
        sheets=sorted(page.sheets, key=_importance),
        headline=pictures[0] if pictures else None,
        gallery=list(_within_budget(pictures[1:])),
        chains=sorted({row.chain for row in rows} - {""}),
        families=sorted({row.family for row in rows} - {""}),
        statuses=sorted({scheme["status"] for scheme in page.schemes.values()}),
        terms={key: term for key, term in terms.items() if key in shown},
        sourced_values=glossary.sourced_values,
        what_ifs=what_ifs,
        what_if_headings=what_if.HEADINGS,
        paper_credit=PAPER_CREDIT,
    )
