"""Build a few pages, leaving the others empty, and take screenshots of them.

python -m sitetools.preview algorithms/pca [PAGE...] [--views light dark phone] [--out FOLDER]
"""

import argparse
import io
import logging
import tempfile
from collections.abc import Iterator
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from mkdocs.utils import CountHandler
from PIL import Image
from playwright.sync_api import Page

from sitetools import DOCS, ROOT, browser

SHEET_WIDTH, SHEET_HEIGHT = 1980, 1900


def build_only(pages: list[str], folder: Path) -> None:
    config = load_config(str(ROOT / "mkdocs.yml"), site_dir=str(folder), strict=False)
    config.extra["previewed"] = [f"{page}.md" for page in pages]
    config.validation.links.anchors = logging.DEBUG  # The empty pages have none.
    build(config)


def sheets(page: Page) -> Iterator[Image.Image]:
    """A tall page, cut into columns that are laid side by side."""
    box = page.locator(".md-content").bounding_box()
    shot = Image.open(io.BytesIO(page.screenshot(full_page=True, clip=box)))
    tops, across = range(0, shot.height, SHEET_HEIGHT), SHEET_WIDTH // shot.width
    for first in range(0, len(tops), across):
        chosen = tops[first : first + across]
        sheet = Image.new("RGB", (shot.width * len(chosen), min(SHEET_HEIGHT, shot.height)))
        for column, top in enumerate(chosen):
            sheet.paste(shot, (column * shot.width, -top))
        yield sheet


def photograph(pages: list[str], views: list[str], folder: Path) -> list[str]:
    """Saves the screenshots, and returns what the browser found wrong."""
    with browser.served(folder / "site") as address, browser.launched() as chromium:
        tab = chromium.new_page()
        problems = browser.watch(tab, address)
        for page in pages:
            for view in views:
                tab.set_viewport_size(browser.PHONE if view == "phone" else browser.DESKTOP)
                tab.goto(address + page.removesuffix("index"))
                scheme = "slate" if view == "dark" else "default"
                tab.evaluate("scheme => document.body.dataset.mdColorScheme = scheme", scheme)
                if pixels := browser.overflow(tab):
                    problems.append(f"{page} is {pixels} pixels too wide ({view})")
                for number, sheet in enumerate(sheets(tab), 1):
                    path = folder / f"{page.replace('/', '-')}-{view}-{number}.png"
                    sheet.save(path, compress_level=1)
                    print(path)
    return problems


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("pages", nargs="+", help="such as algorithms/pca")
    parser.add_argument("--views", nargs="*", choices=["light", "dark", "phone"], default=["light"])
    parser.add_argument("--out", type=Path, help="a new temporary folder by default")
    arguments = parser.parse_args()
    pages = [page.removeprefix("docs/").removesuffix(".md") for page in arguments.pages]
    if missing := [page for page in pages if not (DOCS / f"{page}.md").exists()]:
        parser.error(f"no such page: {', '.join(missing)}")
    folder = arguments.out or Path(tempfile.mkdtemp(prefix="preview-"))

    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(message)s")
    warnings = CountHandler(level=logging.WARNING)
    logging.getLogger("mkdocs").addHandler(warnings)
    try:
        build_only(pages, folder / "site")
    except Abort:
        return 1
    problems = photograph(pages, arguments.views, folder) if arguments.views else []
    for problem in problems:
        print(problem)
    return int(bool(problems or warnings.get_counts()))


if __name__ == "__main__":
    raise SystemExit(main())
