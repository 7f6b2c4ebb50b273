"""What a kind says of itself: its invariants, its conventions and how to check it."""

from collections.abc import Iterable

from mlprops import kinds
from mlprops.engine.kind import Invariant, Kind
from mlprops.reports import listing
from sitetools import DOCS, markup, nav
from sitetools.markup import prose

SORTS = {
    "inferred": "Inferred: the checker probes which one you use, and holds you to it.",
    "declared": "Declared: anything but the first needs `--convention {name}=VALUE`.",
}


def anchor(kind: Kind, invariant: str) -> str:
    return f"{kind.name}-{invariant}"


def _invariant_table(kind: Kind, chosen: Iterable[Invariant]) -> str:
    rows = [
        (
            f'<code class="name" id="{anchor(kind, each.name)}">{each.name}</code>'
            + prose(each.statement),
            prose(each.reason),
        )
        for each in chosen
    ]
    return markup.table(("Invariant", "Why it is true"), rows)


def invariants(kind: Kind) -> str:
    own = [each for each in kind.invariants.values() if not each.shared]
    shared = [each for each in kind.invariants.values() if each.shared]
    summary = f"And {len(shared)} that it shares with other algorithms"
    more = markup.folded("info", summary, _invariant_table(kind, shared)) if shared else ""
    return f"{_invariant_table(kind, own)}\n\n{more}"


def conventions(kind: Kind) -> str:
    rows = [
        (
            f'<code class="name">{name}</code>{prose(each.meaning)}',
            prose(", ".join(f"`{option}`" for option in each.options))
            + f"<br>{prose(SORTS[each.sort].format(name=name))}",
        )
        for name, each in kind.conventions.items()
    ]
    return markup.table(("Convention", "Values, scikit-learn's first"), rows) if rows else ""


def check(kind: Kind) -> str:
    name = kind.sklearn.rpartition(":")[2]
    return "\n\n".join(
        [
            "If your code has scikit-learn's interface, it needs no change:",
            markup.code(f"mlprops check my_code.py:{name} --as {kind.name}", "bash"),
            f"Any other interface takes one small function. `mlprops adapter {kind.name}` prints "
            "it, ready to fill in.",
            markup.folded("example", "The adapter", markup.code(listing.adapter(kind))),
        ]
    )


def catalogue(sections: nav.Lists) -> str:
    """Every algorithm's page, with the first line of its kind's file."""
    blocks = []
    for section, names in nav.algorithms(sections).items():
        rows = []
        for name in names:
            page = (DOCS / "algorithms" / f"{name}.md").read_text(encoding="utf-8")
            title = page.partition("\n")[0].removeprefix("# ")
            summary = kinds.summary(name).split(": ", 1)[-1] if name in kinds.files() else ""
            rows.append(f"- [{title}]({name}.md) (`{name}`). {summary[:1].upper()}{summary[1:]}")
        blocks += [f"## {section}", "\n".join(rows)]
    return "\n\n".join(blocks)
