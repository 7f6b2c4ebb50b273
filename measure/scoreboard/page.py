"""The site's scoreboard, written from the saved reports."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from measure import table
from measure.scoreboard import GROUPS, Entry, entries, settings
from mlprops import kinds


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
