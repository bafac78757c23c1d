"""Finds fonts for names in any script."""

from matplotlib import font_manager

USUAL_FAMILY = "DejaVu Sans"
"""It comes with Matplotlib."""


def _characters(path: str) -> set[str]:
    try:
        return set(map(chr, font_manager.get_font(path).get_charmap()))
    except (OSError, RuntimeError):  # Removed since Matplotlib listed it, or damaged.
        return set()


def families_for(text: str) -> tuple[list[str], set[str]]:
    """The font families that draw this text, and the characters that no installed font has."""
    families = [USUAL_FAMILY]
    lacking = set(filter(str.isprintable, text)) - _characters(font_manager.findfont(USUAL_FAMILY))
    for font in font_manager.fontManager.ttflist:
        if not lacking:
            break
        if "Last Resort" in font.name:  # It has every character, as a box.
            continue
        if found := lacking & _characters(font.fname):
            families.append(font.name)
            lacking -= found
    return families, lacking
