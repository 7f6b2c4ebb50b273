"""The navigation, from the pages that exist and the order that mkdocs.yml gives them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sitetools import DOCS

Lists = Mapping[str, Sequence[str]]


def pages(folder: str, order: Sequence[str] = ()) -> list[str]:
    """The names of a folder's pages: its index, those listed, and then the rest."""
    present = sorted(path.stem for path in (DOCS / folder).glob("*.md"))
    return [name for name in dict.fromkeys(["index", *order, *present]) if name in present]


def algorithms(sections: Lists) -> dict[str, list[str]]:
    """The names of the algorithms' pages, by section."""
    present = [name for name in pages("algorithms") if name != "index"]
    placed = {title: [n for n in names if n in present] for title, names in sections.items()}
    placed["More"] = [n for n in present if not any(n in names for names in sections.values())]
    return {title: names for title, names in placed.items() if names}


def build(order: Lists, sections: Lists) -> list[Any]:
    """A tab for each folder in `order` that has pages."""
    tabs: dict[str, list[Any]] = {
        folder: [f"{folder}/{page}.md" for page in pages(folder, listed)]
        for folder, listed in order.items()
    }
    tabs["algorithms"] = ["algorithms/index.md"] + [
        {title: [f"algorithms/{name}.md" for name in names]}
        for title, names in algorithms(sections).items()
    ]
    return [{"Home": "index.md"}, *({name.capitalize(): tab} for name, tab in tabs.items() if tab)]
