"""report.html: one file that opens offline."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pqcinblock.visualizer.tables.sheet import Sheet

PAGE = Path(__file__).parent


@dataclass(frozen=True)
class Picture:
    title: str
    svg: bytes
    chain: str = ""
    level: str = ""

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


@dataclass(frozen=True)
class Page:
    title: str
    findings: Sequence[str]
    sheets: Sequence[Sheet]
    notes: Sequence[str] = ()
    manifests: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Of the studies behind the page, by name."""
    tables_folder: str = "tables/"


def as_html(page: Page, pictures: Sequence[Picture]) -> str:
    rows = [row for sheet in page.sheets for row in sheet.rows]
    filters = {
        name: sorted({getattr(row, name) for row in rows} - {""})
        for name in ("chain", "level", "family")
    }
    environment = Environment(
        loader=FileSystemLoader(PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        page=page, pictures=pictures, filters=filters
    )
