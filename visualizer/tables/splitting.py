"""Cuts a table that is too wide for its page into several."""

from collections.abc import Mapping

GAP_CHARACTERS = 2


def side_by_side(widths: Mapping[str, int], most_characters: int) -> list[list[str]]:
    """The headings of each part, from each column's width. Every part repeats the first column."""
    first, *others = widths
    parts = [[first]]
    for heading in others:
        needed = sum(widths[each] + GAP_CHARACTERS for each in parts[-1]) + widths[heading]
        if len(parts[-1]) > 1 and needed > most_characters:
            parts.append([first])
        parts[-1].append(heading)
    return parts
