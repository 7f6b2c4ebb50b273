"""The site builds strictly, and works in a real browser."""

import importlib.util
import json
import os
import re
import subprocess
import sys
from urllib.parse import unquote, urldefrag

import pytest
from filelock import FileLock

from mlprops import kinds


def require(is_present, what):
    if is_present:
        return
    if "MLPROPS_SKIP_NOTHING" in os.environ:
        pytest.fail(f"CI has to test the site, but {what} is missing.")
    pytest.skip(f"The site's tests need {what}.", allow_module_level=True)


for package in (
    "mkdocs",
    "material",
    "mkdocstrings",
    "markdown_exec",
    "latex2mathml",
    "playwright",
):
    require(importlib.util.find_spec(package), f"{package} (pip install -e '.[dev]')")

from playwright.sync_api import expect  # noqa: E402

from sitetools import DOCS, ROOT, browser, directives, evidence, maths, mistakes  # noqa: E402

HEADINGS = [
    *("The maths", "The code", "An example", "Invariants", "Conventions", "Tempting, but false"),
    *("Mistakes people make", "Compared with scikit-learn", "Cost", "Check your own"),
]
READ_PAGE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, math, svg").forEach(each => each.remove());
    return {
        links: [...document.querySelectorAll("a[href]")].map(each => each.href),
        ids: [...document.querySelectorAll("[id]")].map(each => each.id),
        unrendered: article.textContent.match(/\\{\\{ .*|```.*|\\$\\$.*|\\$\\S*\\\\.*/g) ?? [],
    };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built once, even if the tests are spread over several processes."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    outcome = folder / "site.json"
    with FileLock(folder / "site.lock"):
        if not outcome.exists():
            command = [sys.executable, "-m", "mkdocs", "build", "--strict", "-d", folder / "site"]
            run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            outcome.write_text(json.dumps([run.returncode, run.stderr]))
    status, log = json.loads(outcome.read_text())
    assert status == 0, log
    return folder / "site"


@pytest.fixture(scope="module")
def chromium():
    require(browser.chromium(), "chromium on the PATH")
    with browser.launched() as launched:
        yield launched


@pytest.fixture(scope="module")
def address(site):
    with browser.served(site) as served:
        yield served


@pytest.fixture
def page(chromium, address):
    """A tab that fails its test on a console error, a missing file or an outside request."""
    tab = chromium.new_page(viewport=browser.DESKTOP)
    tab.set_default_timeout(60_000)
    expect.set_options(timeout=30_000)
    problems = browser.watch(tab, address)
    yield tab
    tab.close()
    assert problems == []


def test_every_page_loads_fits_a_phone_and_links_to_what_exists(page, address, site):
    page.set_viewport_size(browser.PHONE)
    pages, wrong = {}, []
    for path in sorted(site.rglob("index.html")):
        url = address + path.relative_to(site).as_posix().removesuffix("index.html")
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        pages[url] = page.evaluate(READ_PAGE)
        wrong += [f"{url} shows {text!r}" for text in pages[url]["unrendered"]]
        if pixels := browser.overflow(page):
            wrong.append(f"{url} is {pixels} pixels too wide")
    for url, content in pages.items():
        for link in {link for link in content["links"] if link.startswith(address)}:
            target, anchor = urldefrag(link)
            if target in pages:
                exists = not anchor or unquote(anchor) in pages[target]["ids"]
            else:
                exists = (site / unquote(target.removeprefix(address))).is_file()
            if not exists:
                wrong.append(f"{url} links to {link}")
    assert len(pages) == len(list(DOCS.rglob("*.md")))
    assert wrong == []


@pytest.mark.parametrize(
    ("query", "found"),
    [("Novikoff", "algorithms/perceptron/"), ("variance_ordering", "algorithms/pca/")],
)
def test_search_leads_to_the_page(page, address, query, found):
    page.goto(address)
    box = page.get_by_role("textbox", name="Search")
    box.click()
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")
    box.press_sequentially(query)
    page.locator(f".md-search-result__link[href*='{found}']").first.click()
    page.wait_for_url(lambda url: url.startswith(address + found))


@pytest.mark.parametrize("kind", ["perceptron", "tree-classifier", "kmeans"])
def test_animation_steps(page, address, kind):
    page.goto(f"{address}algorithms/{kind}/")
    stepper = page.locator(".stepper").first
    shown, frames = stepper.locator("figure:visible"), stepper.locator("figure").count()
    first = shown.inner_html()

    stepper.get_by_role("button", name="Next").click()
    expect(stepper.locator("output")).to_have_text(f"2 of {frames}")
    assert shown.inner_html() != first
    stepper.get_by_role("button", name="Back").click()
    assert shown.inner_html() == first

    stepper.get_by_role("slider").fill(str(frames - 2))
    stepper.get_by_role("button", name="Play").click()
    expect(stepper.locator("output")).to_have_text(f"{frames} of {frames}")
    expect(stepper.get_by_role("button", name="Next")).to_be_disabled()


def test_every_snippet_was_included(site):
    texts = {path: path.read_text(encoding="utf-8") for path in site.rglob("*.html")}
    assert [path for path, text in texts.items() if "--8" in re.sub("<.*?>", "", text)] == []


@pytest.mark.parametrize("name", ["detection", "speed"])
def test_evidence_page_shows_its_tables(site, name):
    assert (site / "evidence" / name / "index.html").read_text(encoding="utf-8").count("<table") > 4


def test_figures_follow_the_theme(page, address):
    page.goto(f"{address}algorithms/pca/")
    label = page.locator(".panel text").first
    light = label.evaluate("text => getComputedStyle(text).fill")
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    expect(label).not_to_have_css("fill", light)


@pytest.mark.parametrize("kind", kinds.files())
def test_kind_has_a_page_in_the_usual_order(kind):
    text = (DOCS / "algorithms" / f"{kind}.md").read_text(encoding="utf-8")
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == HEADINGS
    assert "```python figure" in text


@pytest.mark.parametrize(
    "latex", [r"\argmaxx_i x_i", r"\begin{aligned} a &= b \end{aligned}", "x^"]
)
def test_formula_that_would_come_out_wrong_is_refused(latex):
    with pytest.raises(ValueError, match=r"formula|align\*"):
        maths.mathml(latex)


def test_formula_becomes_mathml():
    rendered = maths.render(r'<span class="arithmatex">\(\frac{a}{b} &lt; 1\)</span>')
    assert "<mfrac>" in rendered
    assert "\\" not in rendered


def test_stale_mistakes_stop_the_build_but_not_a_preview(monkeypatch):
    faults = mistakes.faults("pca")
    monkeypatch.setattr(mistakes, "faults", lambda kind: faults | {"BrandNew": object})
    with pytest.raises(evidence.OutOfDateError, match="BrandNew"):
        directives.expand("{{ mistakes }}", directives.Context("pca", {}, is_preview=False))
    shown = directives.expand("{{ mistakes }}", directives.Context("pca", {}, is_preview=True))
    assert "python -m sitetools.mistakes pca" in shown
