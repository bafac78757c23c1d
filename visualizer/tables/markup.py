"""A sheet as Markdown or as booktabs LaTeX. Users' text stays text in both."""

import re
import textwrap
import unicodedata

from pqcinblock.visualizer.tables.sheet import Sheet

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},  # They mean more after \\ or !.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "×": r"$\times$",
    "±": r"$\pm$",
    "–": "--",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
}
ROWS_PER_TABULAR = 48
# pdfLaTeX's default fonts lack these, and all beyond Latin-1.
UNTYPESET = "«»ÐðÞþ"


def _latex_character(character: str) -> str:
    if character in LATEX:
        return LATEX[character]
    if ord(character) < 0x100 and character.isprintable() and character not in UNTYPESET:
        return character
    plain = unicodedata.normalize("NFKD", character)[0]
    return plain if plain.isascii() and plain.isalnum() else f"{{[}}U+{ord(character):04X}{{]}}"


def latex_text(text: str) -> str:
    return "".join(map(_latex_character, text))


def _latex_heading(heading: str) -> str:
    """Stacked, so that a heading is little wider than its numbers."""
    lines = textwrap.wrap(heading.replace("_", " "), 12, break_long_words=False)
    return r"\shortstack{" + r"\\".join(rf"{latex_text(line)}\strut" for line in lines) + "}"


def as_latex(sheet: Sheet) -> str:
    """Tabulars of at most a page each, to be wrapped in the author's own float."""
    headings = sheet.headings[: sheet.essential]
    alignment = "".join("r" if sheet.is_numeric(heading) else "l" for heading in headings)
    lines = [f"% {latex_text(sheet.title)}. Needs \\usepackage{{booktabs}}."]
    for start in range(0, len(sheet.rows), ROWS_PER_TABULAR):
        lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule"]
        lines += [" & ".join(map(_latex_heading, headings)) + r" \\", r"\midrule"]
        for row in sheet.rows[start : start + ROWS_PER_TABULAR]:
            lines.append(" & ".join(latex_text(sheet.cell(row, h).text) for h in headings) + r" \\")
        lines.append(r"\bottomrule")
        for note in sheet.footnotes:
            lines.append(rf"\multicolumn{{{len(headings)}}}{{l}}{{{latex_text(note)}}} \\")
        lines += [r"\end{tabular}", ""]
    return "\n".join(lines)


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|$~])", r"\\\1", text)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def as_markdown(sheet: Sheet) -> str:
    headings = sheet.headings
    rows = [
        list(map(markdown_text, headings)),
        ["---:" if sheet.is_numeric(heading) else "---" for heading in headings],
        *([markdown_text(sheet.cell(row, h).text) for h in headings] for row in sheet.rows),
    ]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
    title, small_print = markdown_text(sheet.title), markdown_text(sheet.small_print)
    return f"**{title}**\n\n{table}\n\n{small_print}".strip() + "\n"
