"""Describe a kind: in the terminal, and as an adapter to fill in."""

import sys

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from mlprops.engine.kind import Kind
from mlprops.engine.outputs import Output


def shape(output: Output) -> str:
    if output.parse:
        return (output.parse.__doc__ or "").partition("\n")[0]
    if callable(output.axes):
        return (output.axes.__doc__ or "").partition("\n")[0]
    return " by ".join(output.axes) or "a number"


def sections(kind: Kind) -> dict[str, list[tuple[str, str]]]:
    """What there is to know of a kind, as rows of a name and a description."""
    return {
        "Invariants": [
            (name, f"{invariant.statement} ({', '.join(invariant.groups)})")
            for name, invariant in kind.invariants.items()
        ],
        "Inputs": [
            (name, " by ".join(spec.axes) + ", optional" * spec.optional)
            for name, spec in kind.inputs.items()
        ],
        "Parameters": [
            (name, ", ".join(dict.fromkeys(map(repr, p.values))) or "drawn to suit the data")
            for name, p in kind.parameters.items()
        ],
        "Outputs": [(key, shape(o)) for key, o in kind.outputs.items() if o.for_adapters],
        "Conventions": [
            (name, f"{convention.meaning} ({convention.sort}: {', '.join(convention.options)})")
            for name, convention in kind.conventions.items()
        ],
    }


def show(kind: Kind) -> None:
    console = Console(highlight=False, width=None if sys.stdout.isatty() else 100)
    for title, rows in sections(kind).items():
        if rows:
            table = Table.grid(padding=(0, 2))
            table.add_column(style="cyan", no_wrap=True)
            for row in rows:
                table.add_row(*map(Text, row))
            console.print(Text(title, "bold"), Padding(table, (0, 0, 1, 2), expand=False))


def adapter(kind: Kind) -> str:
    name = kind.name.replace("-", "_")
    data = [*kind.supplied, *(key for key, spec in kind.inputs.items() if not spec.optional)]
    optional = [
        f"{key}=None"
        for key, spec in kind.inputs.items()
        if spec.optional and key not in kind.parameters
    ]
    keywords = [*kind.parameters, *optional]
    outputs = [output for output in kind.outputs.values() if output.for_adapters]
    # A model needs only its main output. A function's outputs are all part of its answer.
    needed = outputs[:1] if kind.has_model else outputs
    lines = [
        f"# Save as adapter.py, fill in, and run: mlprops check adapter.py:{name}",
        f"def {name}({', '.join([*data, *['*'] * bool(keywords), *keywords])}):",
        "    # Delete parameters that your code lacks. Raise NotImplementedError for a value",
        "    # that it does not support. Each output that you add lets more invariants be judged.",
        *["    # Methods are evaluated on `queries`."] * ("queries" in kind.inputs),
        '    raise NotImplementedError("call your implementation here")',
        "    return {",
        *(f'        {"" if o in needed else "# "}"{o.key}": ...,  # {shape(o)}' for o in outputs),
        "    }",
    ]
    return "\n".join(lines)
