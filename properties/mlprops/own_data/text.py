"""Read a CSV file as people save it. What is ambiguous is refused, with its line."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from mlprops.engine.case import Array
from mlprops.own_data.table import Columns, refuse_beyond_limit

DELIMITERS = "\t;|, "
LINES_FOR_LAYOUT = 200
VALUES_AT_A_TIME = 500_000
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a", "-"}

Line = tuple[int, list[str]]
"""A line's number, and its cells."""


def read(path: Path, label: str | int | None) -> Columns:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            head = list(itertools.islice(file, LINES_FOR_LAYOUT))
            if "\0" in "".join(head):
                raise UnicodeError
            delimiter = max(DELIMITERS, key=lambda each: _evenness(head, each))
            return _columns(_lines(itertools.chain(head, file), delimiter), label)
    except UnicodeError:
        raise ValueError("it is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except csv.Error as error:
        raise ValueError(f"{error}. Is a quotation mark left open?") from None


def _lines(text: Iterable[str], delimiter: str) -> Iterator[Line]:
    """The lines that have anything in them."""
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:  # Spreadsheets pad lines with empty cells.
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _evenness(head: list[str], delimiter: str) -> tuple[int, int]:
    """How many cells are numbers once cut this way, then how many lines have the usual width."""
    lines = [cells for _, cells in _lines(head, delimiter)]
    width, count = Counter(map(len, lines)).most_common(1)[0] if lines else (0, 0)
    numbers = sum(bool(NUMBER.fullmatch(cell)) for cells in lines for cell in cells)
    # A decimal comma makes two numbers of one, so any other even cut comes before commas.
    is_plain_cut = delimiter in "\t;|" and width > 1 and 2 * count > len(lines)
    return is_plain_cut, numbers + count * (width > 1 and delimiter != " ")


def _columns(lines: Iterator[Line], label: str | int | None) -> Columns:
    head = list(itertools.islice(lines, LINES_FOR_LAYOUT))
    if not head:
        raise ValueError("it is empty.")
    width = Counter(len(cells) for _, cells in reversed(head)).most_common(1)[0][0]
    titles = list(itertools.takewhile(lambda line: _is_title(line[1], width), head))
    head = head[len(titles) :]
    if titles and len(titles[-1][1]) > width > 1:  # A header whose last columns are all empty.
        head.insert(0, (titles[-1][0], titles[-1][1][:width]))
    body = [cells for _, cells in head[1:] if len(cells) == width]
    if not body:
        raise ValueError("it needs two or more rows of the same width.")
    is_numeric = [_is_mostly_numbers(column) for column in zip(*body)]
    names = [str(number) for number in range(width)]
    if len(head[0][1]) == width and _is_header(head[0][1], body, is_numeric, label):
        names = head.pop(0)[1]
    # An unnamed column is the index that pandas and R write, or a spreadsheet's margin.
    kept = [number for number, name in enumerate(names) if name and any(c[number] for c in body)]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ValueError(f"two columns are named {repeated[0]!r}.")

    rows, parts, count = itertools.chain(head, lines), [], 0
    while block := list(itertools.islice(rows, VALUES_AT_A_TIME // width + 1)):
        refuse_beyond_limit(values=(count := count + len(block) * width))
        for number, cells in block:
            if len(cells) != width:
                raise ValueError(f"line {number} has {len(cells)} values, and the others {width}.")
        parts.append([_values(block, at, names[at], is_numeric[at]) for at in kept])
    return {names[at]: np.concatenate(column) for at, column in zip(kept, zip(*parts))}


def _is_title(cells: list[str], width: int) -> bool:
    filled = list(filter(None, cells))
    is_words = not NUMBER.fullmatch(filled[0]) and not all(map(NUMBER.fullmatch, filled[1:] or "a"))
    is_note = len(filled) == 2 and not NUMBER.fullmatch(filled[0]) and width > 3
    return filled[0].startswith("#") or (len(cells) != width and (is_words or is_note))


def _is_mostly_numbers(cells: Iterable[str]) -> bool:
    present = [cell for cell in cells if cell.lower() not in MISSING]
    looks_numeric = [re.fullmatch(r"[\W\d]*\d[\W\d]*([eE][-+]?\d+)?", cell) for cell in present]
    return 2 * sum(map(bool, looks_numeric)) > len(present)


def _is_header(
    cells: list[str], body: list[list[str]], is_numeric: list[bool], label: object
) -> bool:
    over_numbers = [cell for cell, numeric in zip(cells, is_numeric) if numeric]
    if len(over_numbers) > 2 and over_numbers == [str(n) for n in range(len(over_numbers))]:
        # pandas numbers its columns so; among whole numbers it may as well be a row.
        return not all(
            cell.lstrip("-").isdecimal() for cell in itertools.compress(body[0], is_numeric)
        )
    if over_numbers:
        return any(
            not _is_mostly_numbers([cell]) and cell.lower() not in MISSING for cell in over_numbers
        )
    return label in cells or not any(cell in column for cell, column in zip(cells, zip(*body)))


def _values(block: list[Line], at: int, name: str, is_numeric: bool) -> Array:
    cells = [line[at] for _, line in block]

    def refuse(wrong: Iterable[bool], why: str) -> None:
        for (number, line), is_wrong in zip(block, wrong):
            if is_wrong:
                raise ValueError(f"line {number} has {line[at]!r} in column {name!r}: {why}.")

    if not is_numeric:
        refuse((not cell for cell in cells), "missing values are not checked")
        return np.array(cells)
    if "," in "".join(cells):
        with_comma = [cell for cell in cells if "," in cell]
        if all(map(MAYBE_THOUSANDS.fullmatch, with_comma)) or "." in "".join(cells):
            why = "the comma may mark decimals or thousands; save plain numbers such as 1234.5"
            refuse(("," in cell for cell in cells), why)
        cells = [cell.replace(",", ".") for cell in cells]
    try:
        values = np.array(cells, float)
    except ValueError:
        values = np.array([float(cell) if NUMBER.fullmatch(cell) else np.nan for cell in cells])
    if not np.isfinite(values).all():
        refuse(
            ~np.isfinite(values),
            "it is not a plain, finite number, and missing values are not checked",
        )
    return values
