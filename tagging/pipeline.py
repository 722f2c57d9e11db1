"""All layers together: fit, learn, suggest, save, load. Editor and commands share this object."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from tagging import calibration, methods
from tagging.batch import Batch, Ranking, opening, pieces
from tagging.calibration import Calibration
from tagging.document import Sentence, confidence_column
from tagging.model import Model, Setup
from tagging.spelling import simplify
from tagging.storage import pack, unpack

# Each layer sees those before it. The tagger also gets the normalizer's first guess.
ORDER = ("pos", "norm", "morph", "lemma")
RESTS_ON = {"morph": ("pos",), "lemma": ("pos", "norm")}
LONGEST_GOLD, LONGEST = 60, 200
MAX_RAW_TOKENS = 200_000
BATCH_TOKENS, BATCH_TOKENS_WITH_STARTER = 250_000, 2000
READERS = 2
# Gold is taken in at these shares. Each part is first suggested blind, which calibrates the
# confidence and shows the upper layers the mistakes that they will have to live with.
STAGES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)

Suggestions = dict[str, Ranking]
Progress = Callable[[float], None]


def _silent(done: float) -> None: ...


class Pipeline:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.models: dict[str, Model] = {
            layer: methods.create(layer, setup) for layer in ORDER if layer in setup.layers
        }
        self.calibrations = {
            layer: Calibration(np.array(model.calibration)) for layer, model in self.models.items()
        }
        self.seen: dict[str, Counter[str]] = {layer: Counter() for layer in self.models}
        # The last sentence that was suggested from its bare forms. It is usually the next to be learned.
        self._shown: tuple[Batch, list[tuple[str, Ranking, np.ndarray]]] | None = None
        self.allowed: Collection[str] = setup.tags
        starter = setup.starter if any(model.uses_starter for model in self.models.values()) else None
        heads = [starter.head(layer, setup.language) for layer in self.models] if starter else []
        self.heads = tuple(dict.fromkeys([*starter.tag_heads, *filter(None, heads)])) if starter else ()

    def fit(
        self, gold: Sequence[Sentence], raw: Sequence[Sentence] = (), progress: Progress = _silent
    ) -> "Pipeline":
        """Train a new pipeline. `raw` is the project's text, with or without the gold's."""
        # Gold with no sentence boundaries is cut finer, so that it too comes in stages.
        longest = (
            int(np.clip(sum(map(len, gold)) // 16, 8, LONGEST_GOLD))
            if len(gold) < len(STAGES)
            else LONGEST_GOLD
        )
        gold = pieces(gold, longest)
        text = Batch(pieces(opening(chain(gold, raw), MAX_RAW_TOKENS), LONGEST))
        for model in self.models.values() if len(text) else ():
            model.prepare(text)
        ends = sorted({round(share * len(gold)) for share in STAGES} - {0})
        for start, end in zip([0, *ends], ends, strict=False):
            for part in self._batches(gold[start:end]):
                self._observe(Batch(part))
                progress(0.8 * start / len(gold))
            for model in self.models.values():
                if model.quick and end < len(gold):
                    model.train()
        for model in self.models.values():
            model.train()
            progress(0.8)
            model.refine()
        return self

    def learn(self, sentence: Sentence) -> None:
        """Take in one more confirmed sentence, within milliseconds."""
        for piece in pieces([sentence], LONGEST):
            for model in self._observe(Batch([piece])):
                model.update()

    def _observe(self, batch: Batch) -> list[Model]:
        golds = {layer: batch.gold(layer) for layer in self.models}
        (shown, ranked), self._shown = self._shown or (None, []), None
        if shown and [s.forms for s in shown.sentences] == [s.forms for s in batch.sentences]:
            batch.heads, batch.chosen = shown.heads, shown.chosen
        else:
            self._read(batch, [s.forms for s in batch.sentences])
            ranked = list(self._rank(batch, 1, {}))
        for layer, ranking, signals in ranked:
            judged = (golds[layer] != "") & (ranking.best != "")
            right = [
                a.lower() == b.lower()
                for a, b in zip(ranking.best[judged], golds[layer][judged], strict=True)
            ]
            if right:
                self.calibrations[layer].record(signals[judged], np.array(right))
        guesses = batch.chosen
        taught = [model for layer, model in self.models.items() if golds[layer].any()]
        batch.chosen = {k: np.where(golds[k] != "", golds[k], guesses[k]) for k in self.models}
        for model in taught:
            model.observe(batch)
            self.seen[model.layer].update(batch.each(simplify)[golds[model.layer] != ""].tolist())
        return taught

    def _read(self, batch: Batch, words: Sequence[Sequence[str]]) -> None:
        if self.setup.starter and self.heads:
            batch.heads = self.setup.starter.read(words, self.heads)

    def _rank(
        self, batch: Batch, depth: int, given: dict[str, np.ndarray]
    ) -> Iterator[tuple[str, Ranking, np.ndarray]]:
        """Each layer's calibrated ranking and the signals behind it. Fills `batch.chosen`."""
        batch.chosen = dict(given)
        sureness: dict[str, np.ndarray] = {}

        def choose(layer: str, guesses: np.ndarray) -> None:
            own = given.get(layer)
            batch.chosen[layer] = guesses if own is None else np.where(own != "", own, guesses)

        if "pos" in self.models and "norm" in self.models:
            choose("norm", self.models["norm"].preview(batch))
        for layer, model in self.models.items():
            ranking = model.suggest(batch, depth)
            below = np.ones(len(batch))
            for lower in RESTS_ON.get(layer, ()):
                below *= sureness.get(lower, 1)
            known = np.array([self.knows(layer, form) for form in batch.forms])[batch.types]
            signals = calibration.signals(ranking, below, known, model.self_taught)
            self.calibrations[layer].apply(ranking, signals)
            choose(layer, ranking.best)
            sureness[layer] = (
                np.where(given[layer] != "", 1, ranking.confidence) if layer in given else ranking.confidence
            )
            yield layer, ranking, signals

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[Sequence[Sentence]]:
        limit = BATCH_TOKENS if len(self.models) == 1 and not self.heads else BATCH_TOKENS_WITH_STARTER
        start = size = 0
        for end, sentence in enumerate(sentences, 1):
            size += len(sentence.forms)
            if size >= limit or end == len(sentences):
                yield sentences[start:end]
                start, size = end, 0

    def _read_ahead(self, groups: list[Sequence[Sentence]]) -> Iterator[Batch]:
        """torch needs no interpreter, so the starter reads the next batches while this one is ranked."""

        def read(group: Sequence[Sentence]) -> Batch:
            self._read(batch := Batch(group), [_as_corrected(sentence) for sentence in group])
            return batch

        if len(groups) < 2 or not self.heads:
            yield from map(read, groups)
            return
        with ThreadPoolExecutor(READERS) as readers:
            coming = deque(readers.submit(read, group) for group in groups[:READERS])
            for group in groups[READERS:]:
                batch = coming.popleft().result()
                coming.append(readers.submit(read, group))
                yield batch
            yield from (future.result() for future in coming)

    def suggest(
        self, sentences: Sequence[Sentence], depth: int = 1, progress: Progress = _silent
    ) -> Suggestions:
        """Rankings for all tokens in text order. Values that people have set inform the rest."""
        parts = pieces(sentences, LONGEST)
        lengths = np.array([len(part.forms) for part in parts], np.int64)
        # The starter is quickest on sentences of one length.
        order = np.argsort(lengths, kind="stable") if self.heads else np.arange(len(parts))
        starts, done = lengths.cumsum() - lengths, 0
        result = {layer: Ranking.empty(int(lengths.sum()), depth) for layer in self.models}
        for batch in self._read_ahead(list(self._batches([parts[i] for i in order]))):
            group, batch.allowed = batch.sentences, self.allowed
            given = {k: batch.gold(k) for k in self.models if any(k in s.columns for s in group)}
            rows = np.repeat(starts[order[done : done + len(group)]], batch.lengths) + batch.position
            ranked = list(self._rank(batch, depth, given))
            self._shown = (batch, ranked) if len(parts) == 1 and not (given or batch.restricted) else None
            for layer, ranking, _ in ranked:
                result[layer].values[rows] = ranking.values
                result[layer].probabilities[rows] = ranking.probabilities
            done += len(group)
            progress(done / len(parts))
        return result

    def anticipate(self, sentence: Sentence) -> None:
        """Fills the caches for a sentence that is about to be suggested. It changes no result."""
        for piece in pieces([sentence], LONGEST)[:1]:
            batch = Batch([piece])
            for words in piece.forms, _as_corrected(piece):  # To learn it, and to suggest.
                self._read(batch, [words])
            if "norm" in self.models:
                self.models["norm"].preview(batch)

    def complete(self, sentences: Sequence[Sentence], progress: Progress = _silent) -> None:
        """Fill every value that no person has set, marking each with its confidence."""
        steps = np.array([f"{n / 1000:.3f}" for n in range(1001)], object)
        for layer, ranking in self.suggest(sentences, 1, progress).items():
            marks = np.where(ranking.best != "", steps[np.rint(ranking.confidence * 1000).astype(int)], "")
            all_values, all_marks, end = ranking.best.tolist(), marks.tolist(), 0
            for sentence in sentences:
                start, end = end, end + len(sentence.forms)
                values, confidences = all_values[start:end], all_marks[start:end]
                if layer in sentence.columns:
                    for i, value in enumerate(sentence.gold(layer)):
                        if value:
                            values[i], confidences[i] = value, ""
                sentence.columns[layer] = values
                sentence.columns[confidence_column(layer)] = confidences

    def allow(self, tags: Collection[str]) -> None:
        """Suggest only these tags from now on."""
        self.allowed = tags

    def knows(self, layer: str, form: str) -> bool:
        return simplify(form) in self.seen[layer]

    def sweep_bar(self, layer: str, precision: float) -> float:
        return self.calibrations[layer].bar(precision)

    def accuracies(self) -> dict[str, float]:
        """On the latest gold, each part of which was suggested before it was learned."""
        return {layer: c.accuracy for layer, c in self.calibrations.items() if len(c.records)}

    def save(self) -> bytes:
        layers = {
            layer: {
                "model": model.state(),
                "self-taught": model.self_taught,
                "seen": self.seen[layer],
                "calibration": [self.calibrations[layer].weights, self.calibrations[layer].records],
            }
            for layer, model in self.models.items()
        }
        return pack({"layers": layers}, "model")

    @classmethod
    def load(cls, data: bytes, setup: Setup) -> "Pipeline":
        """`setup` must be the one that the model was trained with."""
        pipeline = cls(setup)
        for layer, state in unpack(data, "model")["layers"].items():
            pipeline.models[layer].restore(state["model"])
            pipeline.models[layer].self_taught = state["self-taught"]
            pipeline.seen[layer] = Counter(state["seen"])
            pipeline.calibrations[layer].weights, pipeline.calibrations[layer].records = state["calibration"]
        return pipeline


def _as_corrected(sentence: Sentence) -> list[str]:
    """The starter reads norms as well as forms, and a norm that a person set says more."""
    if "norm" not in sentence.columns:
        return sentence.forms
    return [norm or form for form, norm in zip(sentence.forms, sentence.gold("norm"), strict=True)]
