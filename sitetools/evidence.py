"""Show the results that `sitetools.mistakes` saved."""

import inspect
import json
from typing import Any

from mlprops.engine.kind import Kind
from sitetools import markup, mistakes
from sitetools.facts import anchor
from sitetools.markup import prose


class OutOfDateError(ValueError):
    def __init__(self, kind: Kind, why: str) -> None:
        super().__init__(f"{why} Run `python -m sitetools.mistakes {kind.name}`.")


def load(kind: Kind) -> Any:
    path = mistakes.path(kind.name)
    if not path.exists():
        raise OutOfDateError(kind, f"No results are saved for {kind.name}.")
    saved = json.loads(path.read_text(encoding="utf-8"))
    named = {name for fault in saved["faults"].values() for name in fault["caught_by"]}
    named |= {finding["invariant"] for finding in saved["sklearn"]["findings"]}
    changed = saved["faults"].keys() ^ mistakes.faults(kind.name).keys()
    if changed := changed | (named - kind.invariants.keys()):
        raise OutOfDateError(kind, f"{path.name} is out of date for {', '.join(sorted(changed))}.")
    return saved


def _link(kind: Kind, invariant: str) -> str:
    return f'<a href="#{anchor(kind, invariant)}"><code>{invariant}</code></a>'


def _counterexample(example: dict[str, Any]) -> str:
    listing = markup.code("\n".join(example["code"]))
    return f"{listing}\n\n<p><strong>Result.</strong> {prose(example['message'])}</p>"


def faults(kind: Kind) -> str:
    saved = load(kind)["faults"]
    blocks = [
        "Each of these is seeded into a correct implementation in the test suite. Open one to see "
        "the counterexample that the checker reports."
    ]
    for name, fault in mistakes.faults(kind.name).items():
        example = saved[name]
        said = " ".join((inspect.getdoc(fault) or "").split()).removeprefix("Subtle: ")
        others = [_link(kind, n) for n in example["caught_by"] if n != example["invariant"]]
        caught = f"Caught by {_link(kind, example['invariant'])} ({example['group']})"
        also = f", and also by {', '.join(others)}" if others else ""
        summary = prose(said[:1].upper() + said[1:])
        blocks.append(
            markup.folded("bug", summary, _counterexample(example), f"<p>{caught}{also}.</p>")
        )
    return "\n\n".join(blocks)


def findings(kind: Kind) -> str:
    saved = load(kind)["sklearn"]
    run = f"On scikit-learn {saved['version']}, `mlprops check {kind.sklearn}`"
    if not saved["findings"]:
        return f"{run} finds no violation."
    blocks = [f"{run} reports:"]
    for example in saved["findings"]:
        name = example["invariant"]
        summary = f"<code>{name}</code> fails ({example['group']})"
        statement = f"<p>{prose(kind.invariants[name].statement)}</p>"
        blocks.append(markup.folded("failure", summary, statement, _counterexample(example)))
    return "\n\n".join(blocks)
