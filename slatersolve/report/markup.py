"""HTML and SVG in which all text is escaped, unless it was built here."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Sequence

# Control characters, and the marks that reverse the direction of a line.
_HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Markup(str):
    """Text that is already HTML."""


def visible(text: object, width: int | None = None) -> str:
    r"""Text with its hidden characters spelt out, cut to `width`.

    >>> visible("a\tb"), visible("abcdef", 4)
    ('a\\tb', 'abc…')
    """
    shown = _HIDDEN.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))
    return shown if width is None or len(shown) <= width else shown[: width - 1] + "…"


def tag(name: str, *children: object, **attributes: object) -> Markup:
    """An element. `name` may end in classes, and `_` in an attribute's name stands for `-`.

    >>> tag("p.note", "1 < 2", data_n=3)
    '<p data-n="3" class="note">1 &lt; 2</p>'
    """
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    settings = "".join(f' {key.replace("_", "-")}="{_escaped(v)}"' for key, v in attributes.items())
    return Markup(f"<{name}{settings}>{''.join(map(_escaped, children))}</{name}>")


def item(label: object) -> Markup:
    """A user's label, which cannot change the direction of the text around it."""
    return tag("bdi", str(label))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    """A table. A heading that starts with `#` marks a column of numbers, and `~` one of bars."""
    kinds = [{"#": ".number", "~": ".bars"}.get(heading[0], "") for heading in header]
    head = [tag(f"th{kind}", text.lstrip("#~")) for kind, text in zip(kinds, header, strict=True)]
    body = [
        tag("tr", *(tag(f"td{kind}", cell) for kind, cell in zip(kinds, row, strict=True)))
        for row in rows
    ]
    return tag("table", tag("thead", tag("tr", *head)), tag("tbody", *body))


def _escaped(value: object) -> str:
    if isinstance(value, Markup):
        return value
    return f"{value:.2f}" if isinstance(value, float) else html.escape(visible(value))
