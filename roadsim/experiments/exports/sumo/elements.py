"""Making XML."""

from __future__ import annotations

from collections.abc import Iterable
from xml.etree.ElementTree import Comment, Element, indent, tostring


def element(tag: str, *children: Element, **attributes: object) -> Element:
    """An attribute that is None is left out, and `from_` stands for `from`."""
    given = ((key, value) for key, value in attributes.items() if value is not None)
    made = Element(tag, {key.rstrip("_"): _text(value) for key, value in given})
    made.extend(children)
    return made


def document(tag: str, children: Iterable[Element], credit: str = "") -> bytes:
    root = element(tag, *children)
    if credit:
        root.insert(0, Comment(f" {credit.replace('--', '–')} "))  # no comment may hold that
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _text(value: object) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".") if isinstance(value, float) else str(value)
