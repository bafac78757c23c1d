"""A module that is put in a folder of formats is used, with no other change."""

import importlib
from pathlib import Path

from pqcinblock.inputs.discovery import format_of


def test_the_format_with_the_strongest_evidence_reads_what_several_recognise(monkeypatch):
    folder = Path("toy_formats")
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "any_text.py").write_text(
        "from pqcinblock.inputs.discovery import Evidence\n"
        "EVIDENCE = Evidence.DEFAULT\n"
        "recognises = lambda content: isinstance(content, str)\n"
    )
    (folder / "marked.py").write_text("recognises = lambda content: content == 'mark'\n")
    monkeypatch.syspath_prepend(Path.cwd())
    package = importlib.import_module("toy_formats")
    assert format_of("mark", package).__name__ == "toy_formats.marked"
    assert format_of("other", package).__name__ == "toy_formats.any_text"
    assert format_of(b"bytes", package) is None
