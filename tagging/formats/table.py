"""Rows of cells to sentences and back, for TSV, CSV and XLSX alike."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from tagging.document import LAYERS, LINE, PAGE, Document, ReadOptions, Sentence, confidence_column
from tagging.errors import InputError
from tagging.formats.limits import MAX_COLUMNS, MAX_VALUE_LENGTH, check_tokens, check_value
from tagging.translation import gettext

NO_VALUE = "_"
HEADER_WITHIN = 20
# What other tools call each column, the likeliest first.
NAMES = {
    "form": ("form", "token", "tokens", "word", "forms", "wordform", "words"),
    "norm": ("norm", "normalized", "normalised", "normalization", "norms"),
    "pos": ("pos", "tag", "tags", "upos", "xpos"),
    "lemma": ("lemma", "lemmas"),
    "morph": ("morph", "morphology", "msd", "feats"),
} | {confidence_column(layer): (confidence_column(layer),) for layer in LAYERS}
_KNOWN = {name for names in NAMES.values() for name in names}


class NoHeaderError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "no row names the columns. Add a header with 'form' and any of norm, pos, lemma, morph", 1
        )


def header_score(row: Sequence[str]) -> int:
    """How many columns a row names, or 0 if the form is not among them."""
    cells = {cell.strip().lower() for cell in row}
    return 0 if cells.isdisjoint(NAMES["form"]) else len(cells & _KNOWN)


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    scores = [header_score(row) for row in rows[:HEADER_WITHIN]]
    return scores.index(max(scores)) if any(scores) else None


def column_names(header: Sequence[str], line: int = 1) -> list[str]:
    names = [" ".join(cell.split()) or f"column {i}" for i, cell in enumerate(header, 1)]
    lowered = [name.lower() for name in names]
    for ours, theirs in NAMES.items():
        if found := next((name for name in theirs if name in lowered), None):
            if lowered.count(found) > 1:
                raise InputError(
                    gettext("two columns are called '{found}'. Rename one").format(found=found), line
                )
            names[lowered.index(found)] = ours
    return [name if name not in names[:i] else f"{name} {i + 1}" for i, name in enumerate(names)]


def _chosen(names: list[str], choices: Sequence[str]) -> list[str]:
    """A choice is a layer, "form", or "" for a column that is only kept."""
    picked = [choice for choice in choices if choice]
    if "form" not in picked or len(set(picked)) < len(picked):
        raise InputError(gettext("choose one column as the form, and at most one for each layer"))
    names = names + [f"column {i + 1}" for i in range(len(names), len(choices))]
    padded = [*choices, *[""] * (len(names) - len(choices))]
    taken = ("form", *LAYERS)
    return [c or (f"{n} (kept)" if n in taken else n) for n, c in zip(names, padded, strict=True)]


def from_rows(rows: Iterable[list[str]], options: ReadOptions) -> Document:
    """Rows above the header are a title. An empty row ends a sentence."""
    rows = iter(rows)
    top = list(islice(rows, HEADER_WITHIN))
    at = find_header(top)
    if at is None and not options.columns:
        raise NoHeaderError
    first = 0 if at is None else at + 1
    header = [] if at is None else list(top[at])
    while header and not header[-1].strip():
        header.pop()
    names = column_names(header, first)
    names = _chosen(names, options.columns) if options.columns else names
    if len(names) > MAX_COLUMNS:
        raise InputError(
            gettext("there are more than {max_columns} columns").format(max_columns=MAX_COLUMNS), first
        )
    sentences, block, width, count = [], [], len(names), 0
    for line, row in enumerate(chain(top[first:], rows, [[]]), first + 1):
        if any(row) and not "".join(row).isspace():
            block.append(row if len(row) == width else _fitted(row, width, line))
            check_tokens(count := count + 1)
        elif block:
            sentences.append(_sentence(names, block, line - len(block)))
            block = []
    return Document(sentences)


def _fitted(row: list[str], width: int, line: int) -> list[str]:
    if "".join(row[width:]).strip():
        raise InputError(
            gettext("this row has {row} cells, but the header names {width}").format(
                row=len(row), width=width
            ),
            line,
        )
    return row[:width] + [""] * (width - len(row))


def _sentence(names: list[str], rows: list[list[str]], line: int) -> Sentence:
    columns = {}
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        values = list(map(str.strip, cells))
        if name in NAMES and max(map(len, values)) > MAX_VALUE_LENGTH:
            check_value(longest := max(values, key=len), line + values.index(longest))
        if name != "form" and NO_VALUE in values:
            values = ["" if value == NO_VALUE else value for value in values]
        columns[name] = values
    forms = columns.pop("form")
    if "" in forms:
        raise InputError(gettext("this row has values but no form"), line + forms.index(""))
    for name in columns.keys() & map(confidence_column, LAYERS):
        columns[name] = [_probability(value, i) for i, value in enumerate(columns[name], line)]
    for name, place in ("page", PAGE), ("line", LINE):
        if name in columns:
            columns[place] = list(columns[name])
    return Sentence(forms, columns)


def _probability(cell: str, line: int) -> str:
    value = cell.replace(",", ".")  # As a German spreadsheet saves it.
    try:
        if not value or 0 <= float(value) <= 1:
            return value
    except ValueError:
        pass
    raise InputError(gettext("the confidence '{cell}' is not a number from 0 to 1").format(cell=cell), line)


def to_rows(document: Document) -> Iterator[Sequence[str]]:
    names = document.column_names
    yield ["form", *names]
    for number, sentence in enumerate(document.sentences):
        if number:
            yield ()
        columns = [sentence.column(name) for name in names]
        filled = [[v or NO_VALUE for v in values] if "" in values else values for values in columns]
        yield from zip(sentence.forms, *filled, strict=True)
