"""Which of a document's styles hide their text, by their own setting or a parent's."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element


def attribute(element: Element | None, name: str) -> str | None:
    """In whichever namespace: Word has two for the same things."""
    own = () if element is None else element.items()
    return next((value for key, value in own if key.rpartition("}")[2] == name), None)


def switch(element: Element, *path: str) -> bool | None:
    """One of Word's on-or-off properties, or None if it is not set."""
    found = element.find("/".join(f"{{*}}{tag}" for tag in path))
    return None if found is None else attribute(found, "val") not in ("0", "false", "off")


def word_styles(styles: Element) -> dict[str | None, bool]:
    """By style id, for the styles that say. None is the default paragraph style."""
    every = styles.findall("{*}style")
    hiding = _inherited(
        (
            attribute(style, "styleId"),
            attribute(style.find("{*}basedOn"), "val"),
            switch(style, "rPr", "vanish"),
        )
        for style in every
    )
    for style in every:
        if attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true"):
            hiding[None] = hiding.get(attribute(style, "styleId"), False)
    return hiding


def open_styles(parts: Iterable[Element]) -> dict[str | None, bool]:
    """By name, for the styles that say."""
    return _inherited(
        (
            attribute(style, "name"),
            attribute(style, "parent-style-name"),
            None if shown is None else shown == "none",
        )
        for part in parts
        for style in part.iterfind(".//{*}style")
        for shown in [attribute(style.find("{*}text-properties"), "display")]
    )


def _inherited(
    styles: Iterable[tuple[str | None, str | None, bool | None]],
) -> dict[str | None, bool]:
    hiding: dict[str | None, bool] = {}
    heirs: dict[str | None, list[str]] = {}
    for name, parent, own in styles:
        if name and own is not None:
            hiding[name] = own
        elif name:
            heirs.setdefault(parent, []).append(name)
    settled = list(hiding)
    for parent in settled:
        for name in heirs.pop(parent, ()):
            hiding[name] = hiding[parent]
            settled.append(name)
    return hiding
