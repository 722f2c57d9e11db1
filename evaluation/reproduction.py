"""Both papers' tables, run again on public data."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evaluation import experiments
from evaluation.metrics import hits
from tagging.batch import Batch, pieces
from tagging.document import Sentence
from tagging.errors import InputError
from tagging.formats import read_file
from tagging.model import Setup
from tagging.options import make_setup
from tagging.pipeline import Pipeline
from tagging.spelling import plain
from tagging.starters.recipe import GERMAN_RECIPE, read_recipe
from tagging.taggers import outside

# As printed: Schulz and Kuhn's Table 3, and Bollmann's Tables 2 to 5.
TAGGERS = {
    "clusters": 18, "crf": 69, "mlp": 66, "lstm": 72, "crf-self": None, "mlp-self": 66,
    "transfer-nhg": 57, "transfer-mhg": 73, "stacked": 77, "tri-training": 70, "default": None,
}  # fmt: skip
SIZES = (100, 250, 500, 1000)
NORMALIZED = {"berlin": (23.05, 68.99, 75.02, 79.14, 81.83), "melk": (39.32, 69.10, 74.39, 75.74, 77.98)}
HANDICAPS = {"original": 96.85, "lower case": 96.50, "no punctuation": 96.22, "neither": 95.74}
TAGGED = {"original": 28.65, "100": 58.68, "250": 74.89, "500": 75.95, "1000": 78.03, "gold": 87.07}
EVALUATED = 1000
NOT_PUBLIC = "LeichSermon, JubelFeste and Gottesdienst are not in the data."

Cell = str | float | None
Progress = Callable[[float], None]


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: list[Sequence[Cell]]
    notes: Sequence[str] = ()


def _read(path: Path) -> list[Sentence]:
    return read_file(path).sentences


def _score(setup: Setup, gold: Sequence[Sentence], test: Sequence[Sentence], layer: str) -> float:
    return 100 * float(hits(Pipeline(setup).fit(gold, [s.bare() for s in test]), test, layer).mean())


def taggers(data: Path, runs: int, progress: Progress) -> Table:
    folder = data / "bench" / "apollonius"
    splits = [
        (_read(folder / f"set{i}.train.tsv"), _read(folder / f"set{i}.test.tsv"))
        for i in range(min(runs, 10))
    ]
    setup = make_setup(language="gmh", tagset="shits", layers=["pos"])
    found = experiments.compare(
        setup, list(TAGGERS), splits, _read(folder / "unlabelled.tsv"), progress, 100
    ).summary()
    rows: list[Sequence[Cell]] = [
        (
            r["method"],
            TAGGERS[r["method"]],
            *(100 * r[key] for key in ("mean", "deviation")),
            f"{r['p'][1]:.3f}",
        )
        for r in found["methods"]
    ]
    notes = [f"Over {len(splits)} of the paper's ten splits. The paper prints no figure for crf-self."]
    return Table(
        "Schulz and Kuhn, Table 3: tagging Apollonius",
        ["method", "paper", "here", "deviation", "p against crf"],
        rows,
        notes,
    )


def normalizing(data: Path, runs: int, progress: Progress) -> Table:
    chain = make_setup(language="de", starter="none", method="norm-chain")
    rows: list[Sequence[Cell]] = []
    for name, printed in NORMALIZED.items():
        text = Batch(
            [s for part in ("train", "test") for s in _read(data / "bench" / "anselm" / f"{name}.{part}.tsv")]
        )
        forms, norms = text.each(str), text.gold("norm")
        rows.append(
            (
                name,
                "unchanged",
                printed[0],
                100 * float(np.mean([plain(f) == n for f, n in zip(forms, norms, strict=True)])),
                None,
            )
        )
        for size, figure in zip(SIZES, printed[1:], strict=True):
            scores = []
            for seed in range(runs):
                drawn = random.Random(seed).sample(range(len(text)), size + EVALUATED)
                gold, test = (
                    [Sentence(forms[at].tolist(), {"norm": norms[at].tolist()})]
                    for at in (sorted(drawn[:size]), sorted(drawn[size:]))
                )
                scores.append(
                    [_score(setup, gold, test, "norm") for setup in (chain, replace(chain, method="default"))]
                )
            rows.append((name, str(size), figure, *np.mean(scores, 0).tolist()))
            progress(len(rows) / 10)
    notes = [
        f"Tokens drawn at random, {runs} trials, no starter. The texts are a later release than the paper's.",
        NOT_PUBLIC,
    ]
    return Table(
        "Bollmann, Table 2: normalization", ["text", "tokens", "paper", "norm-chain", "default"], rows, notes
    )


def _tagged_berlin(data: Path) -> tuple[list[Sentence], list[Sentence]]:
    train, test = (
        _read(data / "bench" / "anselm-tagged" / f"berlin.{part}.tsv") for part in ("train", "test")
    )
    return [Sentence(s.forms, {"norm": s.gold("norm")}) for s in train], test


def _tag_as_given(test: Sequence[Sentence], column: str) -> list[float]:
    """The modern tagger and the default pipeline, on the forms or on the gold norms."""
    given = pieces(
        [
            Sentence(
                [v.lower() or f for v, f in zip(s.column(column), s.forms, strict=True)],
                {"pos": s.gold("pos")},
            )
            for s in test
        ],
        200,
    )
    return [
        _score(make_setup(language="de", tagset="stts", method=m, layers=["pos"]), [], given, "pos")
        for m in ("transfer-nhg", "default")
    ]


def punctuation(data: Path, runs: int, progress: Progress) -> Table:
    rows: list[Sequence[Cell]] = [("original", 85.78, None, None), ("modern", 87.29, None, None)]
    rows.append(("none", 87.07, *_tag_as_given(_tagged_berlin(data)[1], "norm")))
    notes = [
        "The tagged sample of Berlin has no punctuation of either kind, and Melk has no tags.",
        NOT_PUBLIC,
    ]
    return Table(
        "Bollmann, Table 3: tagging Berlin's gold norms",
        ["punctuation", "paper", "modern tagger", "default"],
        rows,
        notes,
    )


def handicaps(data: Path, runs: int, progress: Progress) -> Table:
    modern = [
        s for text in read_recipe(GERMAN_RECIPE, data / "starter", "modern").corpora[0].texts for s in text
    ]
    rows: list[Sequence[Cell]] = []
    for (name, figure), (lower, marks) in zip(
        HANDICAPS.items(), [(False, True), (True, True), (False, False), (True, False)], strict=True
    ):
        scores = []
        for split in experiments.monte_carlo(modern, min(runs, 2)):
            gold, test = ([outside.handicapped(s, lower, marks) for s in part] for part in split)
            if not marks:
                gold, test = (
                    pieces(
                        [Sentence((b := Batch(part)).each(str).tolist(), {"pos": b.gold("pos").tolist()})], 60
                    )
                    for part in (gold, test)
                )
            batch = Batch(test)
            right = outside.OutsideTagger(Setup()).fit(gold).preview(batch) == batch.gold("pos")
            scores.append(
                [
                    100 * right[batch.gold("pos") != ""].mean(),
                    _score(make_setup(starter="none", layers=["pos"]), gold, test, "pos"),
                ]
            )
        rows.append((name, figure, *np.mean(scores, 0).tolist()))
        progress(len(rows) / len(HANDICAPS))
    notes = [
        "TIGER and TüBa-D/Z are not free. This is the 57,000 modern tokens of the starter's data, "
        "a fifth held out, with no starter."
    ]
    return Table(
        "Bollmann, Table 4: tagging modern German with handicaps",
        ["text", "paper", "modern tagger", "default"],
        rows,
        notes,
    )


def normalizing_and_tagging(data: Path, runs: int, progress: Progress) -> Table:
    gold, test = _tagged_berlin(data)
    found = {"original": _tag_as_given(test, "form"), "gold": _tag_as_given(test, "norm")}
    for size in SIZES[:2]:
        setups = (
            make_setup(
                language="de",
                tagset="stts",
                method=m,
                layers=["norm", "pos"],
                punctuation=False,
                starter="" if m == "default" else "none",
            )
            for m in ("normalize-then-tag", "default")
        )
        found[str(size)] = [_score(setup, [gold[0][:size]], test, "pos") for setup in setups]
    rows: list[Sequence[Cell]] = [
        (name, figure, *found.get(name, [None, None])) for name, figure in TAGGED.items()
    ]
    notes = [
        "The tagged sample has 250 tokens to learn norms from, so 500 and 1000 cannot be run. "
        "Melk has no tags.",
        "normalize-then-tag runs without the starter, which has seen other copies of this text.",
        NOT_PUBLIC,
    ]
    return Table(
        "Bollmann, Table 5: tagging Berlin after normalization",
        ["norms", "paper", "normalize-then-tag", "default"],
        rows,
        notes,
    )


TABLES = {
    "sk3": taggers,
    "b2": normalizing,
    "b3": punctuation,
    "b4": handicaps,
    "b5": normalizing_and_tagging,
}


def reproduce(data: Path, names: Sequence[str], runs: int, progress: Progress) -> Iterator[Table]:
    """`data` holds the folders bench and starter, or is the first of them."""
    data = data.parent if (data / "apollonius").is_dir() else data
    if not (data / "bench").is_dir():
        raise InputError(
            f"{data}: there is no folder 'bench' here. docs/benchmarks.md says what the data looks like"
        )
    for number, name in enumerate(names):
        try:
            yield TABLES[name](data, runs, lambda done, number=number: progress((number + done) / len(names)))  # type: ignore[misc]
        except InputError as error:
            yield Table(f"Table {name}", [], [], [f"It cannot be run: {error}"])
