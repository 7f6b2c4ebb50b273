"""Check the real libraries in scoreboard.toml, save the reports, and write the site's page.

python -m measure.scoreboard [--python EXE] [--page-only] [TARGET...]
"""

import argparse
import html
import json
import os
import re
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from measure import SAVED, table
from mlprops import kinds
from mlprops.checking import check_all
from mlprops.options import Options
from mlprops.reports.causes import Cause, causes
from mlprops.reports.model import FORMAT, Result

ROOT = Path(__file__).parents[1]
REPORTS = SAVED / "scoreboard"
PAGE = ROOT / "docs" / "evidence" / "scoreboard.md"
SCRIPTS = PAGE.parent / "scripts"
"""The scripts are saved here and not inside the reports, because the site leaves out docs/data."""
GROUPS = {"definition": "D", "contract": "C", "edge-cases": "e", "numerics": "n"}


@cache
def settings() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def slug(*words: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", " ".join(words).lower()).strip("-")


@dataclass
class Entry:
    """One implementation in one library."""

    library: str
    name: str
    kind: str
    adapter: str
    note: str
    untold: list[str]
    options: dict[str, Any]

    @property
    def id(self) -> str:
        return slug(self.library, self.name)

    @property
    def target(self) -> str:
        if self.adapter:
            return f"{settings()['libraries'][self.library]['adapters']}:{self.adapter}"
        return self.id if "command" in self.options else kinds.load(self.kind).sklearn

    @cached_property
    def saved(self) -> Any:
        return json.loads((REPORTS / f"{self.id}.json").read_bytes())["results"][0]

    @property
    def findings(self) -> list[Any]:
        """The leading violation of each cause, the gravest group first."""
        leading = [each for each in self.saved["invariants"] if "counterexample" in each]
        return sorted(leading, key=lambda each: list(GROUPS).index(each["group"]))

    def anchor(self, finding: Any) -> str:
        return slug(self.id, finding["name"], finding["group"])


def entries() -> Iterator[Entry]:
    for library, tables in settings()["targets"].items():
        for given in tables:
            options = dict(given)
            name, adapter, note = (options.pop(key, "") for key in ("name", "adapter", "note"))
            untold = options.pop("untold", [])
            yield Entry(library, name, given["kind"], adapter, note, untold, options)


# ---- Running ----


def version(library: str, result: Result, python: str) -> str:
    about = settings()["libraries"][library]
    if "package" in about:
        code = f"import importlib.metadata as m; print(m.version({about['package']!r}))"
        return subprocess.check_output([python, "-c", code], text=True).strip()
    if about.get("npm"):
        package = ROOT / "examples/javascript/node_modules" / library / "package.json"
        return str(json.loads(package.read_bytes())["version"])
    return result.versions[library]


def violations(entry: Entry, cause: Cause) -> Iterator[dict[str, Any]]:
    """A cause's violations as they are saved. Only the first keeps its counterexample."""
    first = cause.first
    for verdict in (first, *cause.others):
        saved = {key: getattr(verdict, key) for key in ("name", "group", "status", "message")}
        if verdict is first:
            script = SCRIPTS / f"{entry.id}.{verdict.name}.{verdict.group}.txt"
            script.write_text(verdict.script, encoding="utf-8")
            saved |= {"statement": verdict.statement, "counterexample": verdict.counterexample}
            saved |= {"script_file": script.name, "also_fails": cause.listing}
        yield saved


def run(entry: Entry, python: str) -> None:
    """Check one entry, and save a report that is cut down but can still be replayed."""
    report = check_all([(entry.target, Options.of({**entry.options, "python": python}))])
    if report.interrupted:
        raise KeyboardInterrupt
    result = report.results[0]
    if result.error:
        sys.exit(f"{entry.id}: {result.error}")
    for stale in SCRIPTS.glob(f"{entry.id}.*"):
        stale.unlink()
    kept = ("target", "kind", "conventions", "precision", "probed", "cases", "declined", "versions")
    saved = {key: getattr(result, key) for key in kept} | {
        "version": version(entry.library, result, python),
        "options": result.options | {"python": None},
        "judged": len({verdict.name for verdict in result.invariants if verdict.cases}),
        "invariants": [each for cause in causes(result) for each in violations(entry, cause)],
    }
    whole = {"format": FORMAT, "seed": report.seed, "effort": report.effort, "results": [saved]}
    (REPORTS / f"{entry.id}.json").write_text(json.dumps(whole) + "\n", encoding="utf-8")
    print(f"{entry.id}: {len(causes(result))} findings, {result.seconds:.0f} s", flush=True)


# ---- The page ----


def text(value: object) -> str:
    """What a target said, as one line of HTML in which nothing is markup or a site directive."""
    escaped = html.escape(str(value)).replace("\n", "&#10;")
    return re.sub(r"[`$\\{|*_\[]", lambda match: f"&#{ord(match[0])};", escaped)


def kind_link(kind: str) -> str:
    return f"[{kind}](../algorithms/{kind}.md)"


def marks(entry: Entry) -> str:
    """A letter for each group with a finding, which leads to the first of them."""
    first = {each["group"]: entry.anchor(each) for each in reversed(entry.findings)}
    links = [f'[{GROUPS[g]}](#{first[g]} "{g}")' for g in GROUPS if g in first]
    links = [f"**{link}**" if link[1].isupper() else link for link in links]
    return "&nbsp;".join(links) or f'[✓](#{entry.id} "no violation")'


def board(listed: Sequence[Entry]) -> str:
    def cell(kind: str, library: str) -> str:
        here = [entry for entry in listed if (entry.kind, entry.library) == (kind, library)]
        if len(here) == 1:
            return marks(here[0])
        return "<br>".join(f"{marks(e)}&nbsp;<small>{e.name.split()[-1]}</small>" for e in here)

    versions = {entry.library: text(entry.saved["version"]) for entry in listed}
    order = dict.fromkeys(e.kind for e in entries() if any(e.kind == x.kind for x in listed))
    return table(
        ["kind", *(f"{name}<br><small>{number}</small>" for name, number in versions.items())],
        *([kind_link(kind), *(cell(kind, library) for library in versions)] for kind in order),
    )


def conventions(listed: Sequence[Entry]) -> str:
    """The conventions on which the libraries differ."""
    siblings = Counter((entry.library, entry.kind) for entry in listed)
    followers: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in listed:
        which = f" {entry.name}" if siblings[entry.library, entry.kind] > 1 else ""
        for name, option in entry.saved["conventions"].items():
            if name not in entry.untold:
                followers[entry.kind, name][option].append(f"[{entry.library}{which}](#{entry.id})")
    rows = []
    for (kind, name), options in followers.items():
        convention = kinds.load(kind).conventions[name]
        if len(options) > 1:
            who = {option: ", ".join(links) for option, links in options.items()}
            if convention.sort == "declared":  # The usual option is assumed, and not observed.
                who[convention.options[0]] = "assumed of the rest"
            cell = "<br>".join(f"`{option}`: {links}" for option, links in who.items())
            rows.append([kind_link(kind), f"`{name}`. {convention.meaning}", cell])
    return table(["kind", "convention", "who follows which"], *rows)


def rediscovered(listed: Sequence[Entry]) -> str:
    """A match counts only while the saved report still has the violation that it names."""
    by_id, rows, counts = {entry.id: entry for entry in listed}, [], Counter[str]()
    for bug in settings()["known"]:
        entry, outcome, anchor = by_id[bug["target"]], "missed", ""
        for each in entry.saved["invariants"]:
            anchor = entry.anchor(each) if "counterexample" in each else anchor
            is_named = f"{each['name']} {each['group']}" == bug.get("violation")
            if is_named and bug.get("says", "") in each["message"]:
                outcome = bug["outcome"]
                break
        counts[outcome] += 1
        evidence = f"[{outcome}](#{anchor})" if outcome != "missed" else "**missed**"
        rows.append([f"{entry.library} {entry.name}", bug["what"], evidence])
    total, found = counts.total(), counts.total() - counts["missed"]
    summary = (
        f"The run found **{found} of {total}** ({found / total:.0%}): {counts['shown']} shown and "
        f"{counts['behind another']} behind another. It missed {counts['missed']}."
    )
    return "\n\n".join([summary, table(["implementation", "known bug", "outcome"], *rows)])


def folded(entry: Entry, finding: Any) -> str:
    style = "failure" if GROUPS[finding["group"]].isupper() else "bug"
    code = "\n".join(finding["counterexample"]["code"])
    also = finding["also_fails"] and f"Also fails: {text(finding['also_fails'])}. "
    # The anchor is inside, because a browser opens the element that it has to scroll into.
    return (
        f'<details class="{style}"><summary>{finding["group"]}: '
        f"<code>{finding['name']}</code></summary>"
        f'<p id="{entry.anchor(finding)}" style="scroll-margin-top: 8rem">'
        f"{text(finding['statement'].replace('`', ''))}</p>"
        f"<pre><code>{text(code)}</code></pre><p>{text(finding['message'])}</p>"
        f'<p>{also}<a href="../scripts/{finding["script_file"]}">Script</a></p></details>'
    )


def details(listed: Sequence[Entry]) -> Iterator[str]:
    for library in dict.fromkeys(entry.library for entry in listed):
        own = [entry for entry in listed if entry.library == library]
        yield f"### {library} {text(own[0].saved['version'])}"
        for entry in own:
            saved = entry.saved
            yield f"#### {text(entry.name)} {{ #{entry.id} }}"
            yield (
                f"As {kind_link(entry.kind)}, in {saved['precision']}: {saved['judged']} "
                f"invariants on {saved['cases']} cases, {saved['declined']} of them declined. "
                f"{entry.note if entry.findings else 'No violation.'}"
            )
            yield from (folded(entry, finding) for finding in entry.findings)


def totals(listed: Sequence[Entry]) -> str:
    gravest = Counter(entry.findings[0]["group"] if entry.findings else "" for entry in listed)
    return (
        f"Of {len(listed)} implementations, {gravest['']} show no violation. By its gravest "
        f"finding, each of the rest falls under definition ({gravest['definition']}), contract "
        f"({gravest['contract']}), edge cases ({gravest['edge-cases']}) or numerics "
        f"({gravest['numerics']})."
    )


def page(listed: Sequence[Entry]) -> str:
    return str(settings()["page"]).format(
        totals=totals(listed),
        python=board([entry for entry in listed if "command" not in entry.options]),
        others=board([entry for entry in listed if "command" in entry.options]),
        conventions=conventions(listed),
        rediscovered=rediscovered(listed),
        details="\n\n".join(details(listed)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("targets", nargs="*", help="the start of a report's name; all by default")
    parser.add_argument("--python", default=sys.executable, help="one that has the libraries")
    parser.add_argument("--page-only", action="store_true", help="use the saved reports")
    arguments = parser.parse_args()
    listed = list(entries())
    for start in arguments.targets:
        if not any(entry.id.startswith(start) for entry in listed):
            parser.error(f"no report's name starts with {start}")
    python = os.path.abspath(arguments.python) if os.sep in arguments.python else arguments.python
    os.chdir(ROOT)
    for folder in (REPORTS, SCRIPTS):
        folder.mkdir(parents=True, exist_ok=True)
    for entry in () if arguments.page_only else listed:
        if entry.id.startswith(tuple(arguments.targets) or ""):
            run(entry, python)
    PAGE.write_text(page(listed), encoding="utf-8")


if __name__ == "__main__":
    main()
