"""The events at which MkDocs calls the rest of this package."""

import sys
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.pages import Page

# MkDocs loads this file by its path, so the package around it is not importable yet.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

# MkDocs restores sys.path, and pages import from these two later.
import measure  # noqa: F401
import tests  # noqa: F401
from mlprops.errors import CouldNotCheck
from sitetools import directives, fences, maths, nav


def on_config(config: MkDocsConfig) -> None:
    config.nav = nav.build(config.extra["order"], config.extra["sections"])


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, **_: Any) -> str:
    path, previewed = page.file.src_uri, config.extra.get("previewed")
    if previewed and path not in previewed:
        return markdown.partition("\n")[0]
    context = directives.Context(Path(path).stem, config.extra["sections"], bool(previewed))
    try:
        return fences.expand(directives.expand(markdown, context), session=path)
    except (ValueError, CouldNotCheck) as error:
        raise PluginError(f"{path}: {error}") from error


def on_page_content(html: str, page: Page, **_: Any) -> str:
    try:
        return maths.render(html)
    except ValueError as error:
        raise PluginError(f"{page.file.src_uri}: {error}") from error
