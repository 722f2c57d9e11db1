"""Turns corpora into endless variations of themselves, as other scribes would write them."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tagging.document import LAYERS, layers_of
from tagging.spelling import is_word, plain, simplify
from tagging.starters.encoder import Layout, equal_lengths, word_parts
from tagging.starters.recipe import Recipe, head_name

MAX_VOCABULARY = 110_000
MAX_LABELS = {"pos": 200, "norm": 3000, "lemma": 1200, "morph": 400}
MIN_LABEL_COUNT = {"pos": 1, "norm": 4, "lemma": 4, "morph": 2}
IGNORED = -100
MAX_SPAN = 48
MAX_VARIANTS = 40
# How often each thing happens.
RESPELLED, NORM_FOR_FORM, LOWER_CASE, NO_PUNCTUATION, RUN_ON = 0.2, 0.1, 0.25, 0.15, 0.2


def label_of(layer: str, value: str) -> str:
    return value.lower() if layer == "norm" else value


class Examples:
    """All tokens in one row: `words` index `forms`, and `labels` is [tokens, heads]."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        sentences = [s for corpus in recipe.corpora for text in corpus.texts for s in text]
        self.lengths = np.array([len(s) for s in sentences])
        forms = [form for s in sentences for form in s.forms]
        norms = [n or f for s in sentences for f, n in zip(s.forms, s.gold("norm"), strict=True)]
        self.ids: dict[str, int] = {}
        self.words, self.norms = self._ids(forms), self._ids(norms)
        self._add_variants(recipe.noise, random.Random(seed))
        self.lower = self._ids([form.lower() for form in self.ids])
        self.forms = list(self.ids)
        self.is_word = np.array([is_word(form) for form in self.forms])
        parts: Counter[str] = Counter()
        for form, count in Counter(forms + [n for n in norms if not n.isascii()]).items():
            for part in word_parts(form):
                parts[part] += count
        vocabulary = [part for part, n in parts.most_common(MAX_VOCABULARY) if n > 1]
        self.layout = Layout(vocabulary, self._label(recipe), recipe.hidden)

    def _ids(self, forms: list[str]) -> np.ndarray:
        return np.array([self.ids.setdefault(form, len(self.ids)) for form in forms])

    def _add_variants(self, noise: list[list[str]], chance: random.Random) -> None:
        counts = np.bincount(np.concatenate([self.words, self.norms]))
        self.variant_counts = np.minimum(np.ceil(np.sqrt(counts)), MAX_VARIANTS).astype(int)
        self.variant_starts = self.variant_counts.cumsum() - self.variant_counts
        variants = []
        for form, count in zip(list(self.ids), self.variant_counts, strict=True):
            word = f"^{simplify(form)}$"
            rules = [rule for rule in noise if rule[0] in word]
            for _ in range(count):
                variant = word
                for old, new in chance.sample(rules, min(len(rules), chance.choice((1, 1, 2, 3)))):
                    variant = variant.replace(old, new, 1)
                variant = variant[1:-1] or form
                variant = plain(variant) if chance.random() < 0.5 else variant
                variants.append(variant.capitalize() if form[0].isupper() else variant)
        self.variants = self._ids(variants)

    def _label(self, recipe: Recipe) -> dict[str, list[str]]:
        columns: dict[str, list[str]] = {}
        start = 0
        for corpus in recipe.corpora:
            sentences = [s for text in corpus.texts for s in text]
            size = sum(map(len, sentences))
            for layer in sorted(layers_of(sentences), key=LAYERS.index):
                name = head_name(layer, corpus.language, corpus.tagset)
                column = columns.setdefault(name, [""] * len(self.words))
                values = [label_of(layer, v) for s in sentences for v in s.gold(layer)]
                column[start : start + size] = values
            start += size
        heads, labels = {}, []
        for name, column in columns.items():
            layer = name.partition(":")[0]
            common = Counter(filter(None, column)).most_common(MAX_LABELS[layer] - 1)
            heads[name] = ["", *(v for v, n in common if n >= MIN_LABEL_COUNT[layer])]
            ids = {value: i for i, value in enumerate(heads[name])} | {"": IGNORED}
            labels.append([ids.get(value, 0) for value in column])
        self.labels = np.array(labels).T
        return heads

    def epoch(self, batch_tokens: int) -> Iterator[list[tuple[np.ndarray, np.ndarray]]]:
        """Steps of two batches of unlike lengths: words [spans, length], labels [tokens, heads]."""
        draw = self.random.random
        tokens = len(self.words)
        opens = np.zeros(tokens, bool)
        opens[self.lengths.cumsum() - self.lengths] = draw(len(self.lengths)) > RUN_ON
        opens |= draw(tokens) < 0.2 / MAX_SPAN
        opens[0] = True
        into = np.arange(tokens) - np.flatnonzero(opens)[opens.cumsum() - 1]
        span = (into % MAX_SPAN == 0).cumsum() - 1

        def in_spans(share: float) -> np.ndarray:
            return np.asarray((draw(span[-1] + 1) < share)[span])

        words = np.where(in_spans(NORM_FOR_FORM) & (draw(tokens) < 0.7), self.norms, self.words)
        pick = self.variant_starts[words] + (draw(tokens) * self.variant_counts[words]).astype(int)
        heavy = np.where(in_spans(0.33), 2.5 * RESPELLED, RESPELLED / 4)
        words = np.where(draw(tokens) < heavy, self.variants[pick], words)
        words = np.where(in_spans(LOWER_CASE), self.lower[words], words)
        kept = np.flatnonzero(self.is_word[words] | ~in_spans(NO_PUNCTUATION))
        lengths = np.bincount(span[kept])
        order = self.random.permutation(len(lengths))
        starts = (lengths.cumsum() - lengths)[order]
        batches = list(equal_lengths(starts, lengths[order], batch_tokens // 2))
        shuffled = [kept[batches[i]] for i in self.random.permutation(len(batches))]
        for i in range(0, len(shuffled), 2):
            yield [(words[at], self.labels[at.ravel()]) for at in shuffled[i : i + 2]]
