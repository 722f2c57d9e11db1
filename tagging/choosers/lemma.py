"""Lemmas: remembered ones, and new ones made by the edits that similar words took."""

import math
import os
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel

from tagging.batch import Batch
from tagging.choosers.chooser import Chooser, Word, hash_each, hash_forms
from tagging.choosers.memory import Counts, Memory, top
from tagging.spelling import is_word, plain, simplify, skeleton

SCRIPTS = 6
PER_KEY = 4
STEM = 4


@lru_cache(1 << 14)
def outline(lemma: str) -> str:
    """A lemma without the hyphens, brackets and accents that dictionaries add."""
    return "".join(c for c in plain(lemma) if c.isalpha()) or lemma


@lru_cache(1 << 14)
def edit_script(word: str, lemma: str) -> str:
    """What to take off the front and the end of a word, and what to add at the end."""

    def shared(front: int) -> int:
        return len(os.path.commonprefix([word[front:], lemma]))

    front = max(range(min(3, len(word)) or 1), key=lambda n: shared(n) - 2 * bool(n))
    return f"{word[:front]}\t{word[front + shared(front) :]}\t{lemma[shared(front) :]}"


def apply_script(script: str, word: str) -> str:
    front, old, new = script.split("\t")
    if word.startswith(front) and word.endswith(old) and len(word) > len(front) + len(old):
        return word[len(front) : len(word) - len(old)] + new
    return ""


def _base(word: Word) -> str:
    return word.norm or word.form


def _keys(word: Word, tag: str) -> list[str]:
    return [
        f"f{word.form}\t{tag}",
        f"n{_base(word)}\t{tag}",
        f"N{_base(word)}",
        f"k{skeleton(word.form)}\t{tag[:2]}",
    ]


def _ending_keys(base: str, tag: str) -> list[str]:
    return [f"s{tag}\t{base[-n:] if n else ''}" for n in range(min(5, len(base)), -1, -1)]


def _derive(memory: Memory, base: str, tag: str) -> Counts:
    """Lemmas in lower case by edit script, with the longest matching ending trusted most."""
    made: Counts = {}
    left = 1.0
    for key in _ending_keys(base, tag):
        if left < 0.02:
            break
        scripts, rest = memory.leading(key, 2 * SCRIPTS, 1)
        for script, share in scripts.items():
            if lemma := apply_script(script, base):
                made[lemma] = made.get(lemma, 0) + left * share
        left *= rest
    return made


class Lemmatizer(Chooser):
    layer = "lemma"
    WEIGHTS = {
        "form": 4.0, "norm": 3.0, "norm, any tag": 1.5, "skeleton": 1.0,
        "FORM": 2.0, "NORM": 4.0, "NORM, ANY TAG": 2.0, "SKELETON": 1.5,
        "script": 0.6, "known": 2.0, "fits tag": 1.5, "likeness": 4.0,
    }  # fmt: skip
    HEAD_WEIGHTS = (0.4, 0.0)
    PARTS = 2
    RATES = (0.2, 0.05)
    LASTING = "fnNoT"

    def propose(self, word: Word) -> dict[str, Sequence[float]]:
        base = _base(word)
        sources = (self.memory, word.tag), (self.inherited, word.starter_tag)
        if not (self.totals or self.head):
            return {}
        shares = [memory.shares(key) for memory, tag in sources for key in _keys(word, tag)]
        values = [value for found in shares for value in top(found, PER_KEY)]
        made: Counts = {}
        # By the form in the project, or by the norm in a starter that keeps its conventions.
        remembered = [*shares[0].values(), *(shares[5].values() if self.trust == 1 else ())]
        if is_word(base) and max(remembered, default=0) < 0.9:
            for memory, tag in sources:
                derived = _derive(memory, base, tag)
                capital = top(memory[f"c{tag}"], 1) == ["yes"]
                for lemma in top(derived, SCRIPTS):
                    known = [
                        *top(self.memory[f"o{outline(lemma)}"], 2),
                        *top(self.inherited[f"o{outline(lemma)}"], 2),
                    ]
                    for value in known or [lemma.capitalize() if capital else lemma]:
                        made[value] = max(made.get(value, 0), derived[lemma])
            if not values:
                values += top(self.memory[f"b{outline(base)[:STEM]}"], PER_KEY)
        values += [*made, word.starter_value]
        return {
            value: (
                *(found.get(value, 0) for found in shares),
                math.log(made.get(value, 0) + 0.01),
                any(memory[f"T{value}"] for memory, _ in sources),
                max(memory.shares(f"T{value}").get(tag[:2], 0) for memory, tag in sources),
                Indel.normalized_similarity(outline(base), outline(value)),
            )
            for value in dict.fromkeys(filter(None, values)) or [base]
        }

    def parts(self, word: Word, value: str) -> tuple[str, ...]:
        return f"={value}", edit_script(outline(_base(word)), outline(value))

    def contexts(self, batch: Batch) -> list[np.ndarray]:
        words = hash_forms(batch, simplify)
        around = [batch.shifted(words, offset, 0) for offset in (-1, 1)]
        return [hash_each(batch.value("pos")), hash_each(batch.value("morph")), *around]

    def remember(self, word: Word, value: str, count: int) -> None:
        base, keys = _base(word), _keys(word, word.tag)
        if value not in self.memory[keys[1]]:  # Scripts count each word once.
            # Where a dictionary has added its marks, the outline is what an edit can reach.
            target = value.lower() if value.isalpha() else outline(value)
            for key in _ending_keys(base, word.tag):
                self.memory.add(key, edit_script(base, target))
            self.memory.add(f"c{word.tag}", "yes" if value[0].isupper() else "no")
        for key in *keys, f"f{word.form}", f"o{outline(value)}", f"b{outline(base)[:STEM]}":
            self.memory.add(key, value, count)
        self.memory.add(f"T{value}", word.tag[:2], count)
