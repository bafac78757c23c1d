"""The figures' font. Embedding DejaVu Sans whole takes a third of the time of a chart."""

import os
from functools import cache
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager

WHOLE, LATIN = "DejaVu Sans", "DejaVu Sans Latin"
LATIN_CHARACTERS = "".join(map(chr, range(0x20, 0x100))) + "–†‡…“”\N{MINUS SIGN}"
FAMILY_NAME_IDS = (1, 4, 16)  # In OpenType's naming table.


def _write_latin(path: Path) -> None:
    from fontTools import subset

    options = subset.Options(layout_features=["kern"], notdef_outline=True, glyph_names=True)
    options.drop_tables += ["FFTM", "MATH"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=LATIN_CHARACTERS)
    with subset.load_font(font_manager.findfont(WHOLE), options) as font:
        subsetter.subset(font)
        for record in font["name"].names:
            if record.nameID in FAMILY_NAME_IDS:
                record.string = LATIN
            elif record.nameID == 6:  # The PostScript name.
                record.string = LATIN.replace(" ", "")
        partial = path.with_suffix(f".{os.getpid()}")
        font.save(partial)
    partial.replace(path)


@cache
def families() -> list[str]:
    """A Latin cut of the font, kept in Matplotlib's cache; then the whole, for other scripts."""
    path = Path(mpl.get_cachedir()) / f"pqcinblock-latin-{mpl.__version__}.ttf"
    try:
        if not path.is_file():
            _write_latin(path)
        font_manager.fontManager.addfont(path)
    except (OSError, RuntimeError):  # The cache is full or damaged; FreeType raises the second.
        return [WHOLE]
    return [LATIN, WHOLE]


@cache
def _characters(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()


def fallbacks(text: str) -> tuple[list[str], str]:
    """The machine's fonts for the characters that ours lacks, and those that none has."""
    lacking, names = {ord(c) for c in set(text) - set(LATIN_CHARACTERS) if c.isprintable()}, []
    if lacking:
        lacking -= _characters(font_manager.findfont(WHOLE))
    for font in font_manager.fontManager.ttflist:
        # Last Resort has every character, as a box.
        if lacking and "Last Resort" not in font.name and lacking & _characters(font.fname):
            names.append(font.name)
            lacking -= _characters(font.fname)
    return names, " ".join(f"U+{code:04X}" for code in sorted(lacking))
