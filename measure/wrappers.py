"""Show only part of a target. What is left of correct code is still correct."""

import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from mlprops.engine.judge import Judge
from mlprops.targets.source import Source

SHORTCUTS = ("fit_transform", "fit_predict", "partial_fit")
INSEPARABLE = (("metric", "p"), ("handle_unknown", "unknown_value"))
"""To take one without the other is to accept a value that cannot work, which is a bug."""


def main_output_only(judge: Judge, folder: Path) -> Source:
    """The judge's class behind the least adapter: every parameter, and only the main output."""
    main = list(judge.kind.outputs)[:1]
    return _saved(judge, folder, "main", _adapter(judge, _options(judge), main))


def some_of(judge: Judge, folder: Path, seed: int) -> Source:
    """The judge's target with its main output, and a random choice of the others and of options."""
    kind, rng = judge.kind, random.Random(f"{judge.kind.name} {seed}")

    def chosen(names: Iterable[str]) -> list[str]:
        share = rng.choice([0.3, 0.6, 0.9])
        return [name for name in names if rng.random() < share]

    options = chosen(_options(judge))
    for pair in INSEPARABLE:
        if {*pair} & {*options} and {*pair} <= kind.parameters.keys():
            options = list(dict.fromkeys([*options, *pair]))
    main, *others = (key for key, output in kind.outputs.items() if output.for_adapters)
    if not kind.has_model:
        code = _function(judge, options)
    elif kind.is_fitted and rng.random() < 1 / 3:
        code = _adapter(judge, options, [main, *chosen(others)])
    else:
        members = [_member(kind.outputs[key].code) for key in (main, *chosen(others))]
        code = _class(judge, options, [*members, *chosen(SHORTCUTS)])
    return _saved(judge, folder, str(seed), code)


def _options(judge: Judge) -> list[str]:
    """The parameters and optional inputs that the target takes."""
    optional = [name for name, spec in judge.kind.inputs.items() if spec.optional]
    return list(
        filter(judge.target.calls.takes, dict.fromkeys([*judge.kind.parameters, *optional]))
    )


def _member(code: str) -> str:
    return str(re.findall(r"model\.(\w+)", code)[0])


def _data(judge: Judge) -> list[str]:
    return [name for name, spec in judge.kind.inputs.items() if not spec.optional]


def _declared(judge: Judge, data: Sequence[str], options: Iterable[str]) -> str:
    defaults = judge.target.signature.defaults
    return ", ".join([*data, *(f"{name}={defaults.get(name)}" for name in options)])


def _passed(data: Sequence[str], options: Iterable[str]) -> str:
    return ", ".join([*data, *(f"{name}={name}" for name in options)])


def _by_step(judge: Judge, options: Sequence[str]) -> tuple[list[str], list[str], list[str]]:
    """The constructor's options, and the data and the options that `fit` gets."""
    params = [name for name in options if name in judge.kind.parameters]
    data = [name for name in _data(judge) if name != "queries"]
    return params, data, [name for name in options if name not in params]


def _function(judge: Judge, options: Sequence[str]) -> str:
    data = [*judge.kind.supplied, *_data(judge)]
    return (
        f"def wrapped({_declared(judge, data, options)}):\n"
        f"    return target({_passed(data, options)})\n"
    )


def _adapter(judge: Judge, options: Sequence[str], keys: Sequence[str]) -> str:
    params, data, extras = _by_step(judge, options)
    codes = {key: judge.kind.outputs[key].code for key in keys}
    wanted = [name for name in _data(judge) if name != "queries" or name in str(codes)]
    gathered = (
        f"    if hasattr(model, {_member(code)!r}): outputs[{key!r}] = {code}\n"
        for key, code in codes.items()
    )
    return (
        f"def wrapped({_declared(judge, wanted, options)}):\n"
        f"    model, outputs = target({_passed([], params)}), {{}}\n"
        f"    model.fit({_passed(data, extras)})\n"
        f"{''.join(gathered)}    return outputs\n"
    )


def _class(judge: Judge, options: Sequence[str], members: Sequence[str]) -> str:
    params, data, extras = _by_step(judge, options)
    code = (
        "class wrapped:\n"
        f"    def __init__({_declared(judge, ['self'], params)}):\n"
        f"        self._model = target({_passed([], params)})\n"
    )
    if judge.kind.is_fitted:
        code += (
            f"    def fit({_declared(judge, ['self', *data], extras)}):\n"
            f"        self._model.fit({_passed(data, extras)})\n"
        )
    for name in dict.fromkeys(members):
        if name not in SHORTCUTS or name in judge.target.signature.methods:
            code += f"    {name} = property(lambda self: self._model.{name})\n"
    return code


def _saved(judge: Judge, folder: Path, tag: str, code: str) -> Source:
    source = judge.target.source
    path = folder / f"{source.module.replace('.', '_')}_{source.name}_{tag}.py"
    imports = f"from numpy import inf, nan\nfrom {source.module} import {source.name} as target\n"
    path.write_text(imports + code)
    return Source(source.label, "wrapped", file=str(path), path=source.path)
