"""The default normalizer: remembered forms, learned edits and a lexicon, reranked in context."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from tagging.batch import Batch, Ranking, distinct, strings
from tagging.choosers.chooser import Chooser, Word, hash_each, hash_forms
from tagging.choosers.memory import Counts, Memory, top
from tagging.model import Setup
from tagging.normalize.capitals import Capitals
from tagging.normalize.edits import Edits
from tagging.normalize.judge import judge
from tagging.normalize.lexicon import Lexicon, common_words, shares
from tagging.normalize.search import MAX_LETTERS, SEPARATORS, Search, Trie
from tagging.spelling import is_word, plain, simplify, skeleton
from tagging.starters.starter import Starter
from tagging.storage import State

FOUND, KEPT = 8, 8
# A starter's edits are good enough to leave only so many candidates to the judge.
SHORTLIST = 4
# A form seen this often needs no search and no judge.
SETTLED = 6
RARE_SHARE, UNATTESTED_SHARE = 0.01, 0.003
RAREST = 1e-8
MAX_SPELLINGS = 60_000
OUT_OF_CONTEXT = 7
# In each round. With a starter, one is enough.
SELF_TAUGHT_TYPES = (700, 2500)
# With so many pairs of form and norm in the gold, the raw text adds nothing.
ENOUGH_PAIRS = 2500
SELF_TAUGHT_WEIGHT = 0.5
_OLD_SIGNS = str.maketrans({"\u0364": "\u0308", "⸗": ""})


class Spelling(NamedTuple):
    """A form's best candidates out of context, best first."""

    norms: tuple[str, ...]
    evidence: np.ndarray  # [norms, kinds]


@lru_cache(4)
def _lexicon(language: str, starter: Starter | None, words: tuple[tuple[str, float], ...]) -> Lexicon:
    head = starter.head("norm", language) if starter else None
    attested = Counter(shares(starter.part(head)["totals"]) if starter and head else {})
    for word, share in shares(dict(words)).items():
        attested[word.lower()] += share  # type: ignore[assignment]
    return Lexicon(common_words(language), dict(attested))


class Normalizer(Chooser):
    layer = "norm"
    WEIGHTS = {
        "judged": 1.0,
        "form": 1.0,
        "ATTESTED": 1.0,
        "FORM": 3.0,
        "SKELETON": 0.7,
        "own way": 6.0,
        "no word": 4.0,
        "tag": 0.6,
        "TAG": 0.4,
    }
    HEAD_WEIGHTS = (0.6, -1.0)
    PARTS = 2
    RATES = (0.05, 0.15)
    LASTING = "fT"

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.calibration = (0.44, 1, 0, -0.36, 0, -0.15) if self.head else (0.25, 1, 0, -0.6, -0.02, -0.2)
        self.lexicon = _lexicon(setup.language, setup.starter, tuple(setup.words.items()))
        self.forward, self.backward = Edits(self.tables.get("forward")), Edits(self.tables.get("backward"))
        self.capitals = Capitals(Memory(self.tables.get("capitals")), self.tables.get("fits"))
        self.raw: Counter[str] = Counter()
        # What the normalizer has guessed for the raw text, and learns from: form → norm, weight.
        self.guesses: dict[str, tuple[str, float]] = {}
        self.guessed: Counts = {}
        self.own_words = Trie({})
        self.recent: Counts = {}
        self.tally = [0, 0]  # Distinct pairs of form and norm, and how many of them are alike.
        # Pairs of form and norm that are remembered, but have not gone into the edits yet.
        self._untaught: list[tuple[str, str]] = []
        self._search: Search | None = None
        self._changed()

    def _changed(self) -> None:
        self._spellings: dict[str, Spelling] = {}
        self.proposals = {}

    def _find(self, form: str) -> list[str]:
        if self._search is None:
            tries = [self.lexicon.trie, self.own_words] + ([Trie(self.recent)] if self.recent else [])
            self._search = Search(self.forward, tries)
        return self._search.find(self._letters(form), SHORTLIST + 1 if self.head else FOUND)

    def _letters(self, form: str) -> str:
        """Unless a starter knows better, an e above a vowel is an umlaut and ⸗ only joins a compound."""
        return form if self.head or form.isalpha() else simplify(form.translate(_OLD_SIGNS)) or form

    def clues(self, form: str, norms: list[str]) -> np.ndarray:
        """What the judge sees of each candidate. None of it depends on the language."""
        by_form, by_skeleton, *_ = self._memories(form)
        letters, bare, bones = self._letters(form), plain(form), skeleton(form)
        guess, weight = self.guesses.get(form, ("", 0))
        of_form = (
            bool(by_form),
            math.log1p(self.lexicon.frequency(bare) / RAREST) / 5,
            math.log1p(self.raw.get(form, 0)) / 2,
            math.log(len(form)),
            math.log1p(self.tally[0] + (1000 if self.head else 0)) / 4,
            (self.tally[1] + 2) / (self.tally[0] + 5),
            bool(self.lexicon.common or self.lexicon.attested),
        )

        def of(norm: str) -> tuple[float, ...]:
            word, uses = self.lexicon.describe(norm), self.totals.get(norm, 0)
            return (
                self.forward.score(letters, norm) / 5,
                self.backward.score(norm, letters) / 5,
                math.log1p(word.frequency / RAREST) / 5,
                word.frequency > 0,
                word.likeness / 15,
                word.likeness / (len(norm) + 1),
                uses > 0,
                math.log1p(uses),
                math.log1p(max(self.guessed.get(norm, 0) - weight * (guess == norm), 0)),
                math.log1p(self.raw.get(norm, 0)) * (norm != form),
                norm == letters,
                min(Levenshtein.distance(bare, plain(norm)), 5) / 2,
                min(Levenshtein.distance(bones, skeleton(norm)), 5) / 2,
                (len(norm) - len(bare)) / 2,
                bones[0] == skeleton(norm)[0],
                word.is_several,
                word.is_compound,
                by_form.get(norm, 0),
                norm in by_form,
                by_skeleton.get(norm, 0),
                *of_form,
            )

        return np.array([of(norm) for norm in norms], np.float32)

    def _evidence(self, form: str, norms: list[str]) -> np.ndarray:
        """[norms, kinds]: those kinds that do not depend on the tag."""
        own, _, inherited, by_skeleton = self._memories(form)
        if self._is_settled(form) or len(form) >= MAX_LETTERS:
            judged = np.log([own.get(n, 0) + inherited.get(n, 0) / 2 + UNATTESTED_SHARE for n in norms])
        else:
            judged = judge(self.clues(form, norms))
        rest = [
            (own.get(n, 0), n in self.lexicon.attested, inherited.get(n, 0), by_skeleton.get(n, 0))
            for n in norms
        ]
        # A norm that the project has chosen, though the starter's corpora hardly ever do.
        own_way = [own.get(n, 0) * (inherited.get(n, 0) < 0.1 and bool(self.head)) for n in norms]
        # An initial or an abbreviation with its full stop is no misspelling of some short word.
        no_word = [n == form and not inherited and (len(form) == 1 or form[-1] == ".") for n in norms]
        return np.column_stack([judged, rest, own_way, no_word])

    def _memories(self, form: str) -> list[Counts]:
        keys = f"f{form}", f"k{skeleton(form)}"
        return [memory.shares(key) for memory in (self.memory, self.inherited) for key in keys]

    def _is_settled(self, form: str) -> bool:
        """Its norms have shown themselves, here or in a starter that the project agrees with."""
        own, inherited = self.memory[f"f{form}"], self.inherited[f"f{form}"]
        vouched = bool(inherited) and self.trust == 1 and own.keys() <= inherited.keys()
        return vouched or sum(own.values()) >= SETTLED

    def candidates(self, form: str) -> list[str]:
        memories = self._memories(form)
        unchanged = form if form in memories[0] or not self.lexicon.common else self._letters(form)
        norms = [n for memory in memories for n in top(memory, 5) if memory[n] > RARE_SHARE]
        if len(form) >= MAX_LETTERS:
            return norms[:1] or [form]
        if not self._is_settled(form) and any(map(str.isalpha, plain(form))):
            norms += self._find(form)
        others = [
            norm for norm in dict.fromkeys(norms) if norm.strip(SEPARATORS) == norm != "" and norm != form
        ]
        if self.head and len(others) > SHORTLIST:
            others = top({norm: self._promise(form, norm, memories) for norm in others}, SHORTLIST)
        return [*(norm for norm in others if norm != unchanged), unchanged]

    def _promise(self, form: str, norm: str, memories: list[Counts]) -> float:
        """A quick score, which spares the judge the hopeless candidates."""
        frequency = self.lexicon.frequency(norm) + 1e-4 * (norm in self.totals) + 1e-7
        remembered = sum(memory.get(norm, 0) for memory in memories) + 2 * (norm in memories[0])
        return self.forward.score(form, norm) + 0.5 * math.log(frequency) + 10 * remembered

    def _spelling(self, form: str) -> Spelling:
        if form not in self._spellings:
            if len(self._spellings) > MAX_SPELLINGS:
                self._spellings = {}
            norms = self.candidates(form)
            evidence = self._evidence(form, norms)
            scores = evidence @ self.ranker.dense[0, :OUT_OF_CONTEXT]
            order = np.argsort(-scores, kind="stable")[:KEPT]
            order = order[scores[order] > scores[order[0]] - 12]
            self._spellings[form] = Spelling(tuple(norms[i] for i in order), evidence[order])
        return self._spellings[form]

    def preview(self, batch: Batch) -> np.ndarray:
        return batch.each(lambda form: self._spelling(simplify(form)).norms[0])

    def propose(self, word: Word) -> dict[str, Sequence[float]]:
        norms, evidence = self._spelling(word.form)
        found = dict(zip(norms, evidence.tolist(), strict=True))
        if word.starter_value and word.starter_value not in found:
            found[word.starter_value] = self._evidence(word.form, [word.starter_value])[0].tolist()
        return {
            norm: (*row, _fit(self.memory, norm, word.tag), _fit(self.inherited, norm, word.starter_tag))
            for norm, row in found.items()
        }

    def parts(self, word: Word, value: str) -> tuple[str, ...]:
        return f"={value}", f"{word.form[-2:]}>{value[-2:]}"

    def contexts(self, batch: Batch) -> list[np.ndarray]:
        words, tags = hash_forms(batch, skeleton), hash_each(batch.value("pos"))
        endings = hash_forms(batch, lambda form: plain(form)[-2:])
        # A frequent neighbour is a function word, which is worth knowing before there are tags.
        rarity = hash_forms(batch, lambda form: str(int(math.log(self._share(form) + 1e-4, 6))))
        near = [batch.shifted(v, offset, 0) for v in (words, endings, rarity) for offset in (-1, 1)]
        return [tags, batch.shifted(tags, 1, 0) * np.uint64(31) + tags, *near]

    def _share(self, form: str) -> float:
        return self.raw.get(simplify(form), 0) / self.raw.get("", 1)

    def gold(self, batch: Batch) -> np.ndarray:
        return strings([norm.lower() for norm in batch.gold("norm")])

    def _teach(self, form: str, norm: str, weight: float) -> None:
        if max(len(form), len(norm)) < MAX_LETTERS and is_word(form):
            self.forward.add(self._letters(form), norm, weight)
            self.backward.add(norm, self._letters(form), weight)

    def _teach_remembered(self) -> None:
        for form, norm in self._untaught:
            self._teach(form, norm, 1)
            if norm not in self.lexicon.attested:
                self.recent[norm] = 1e-3
        if self._untaught:
            self._untaught, self._search = [], None
            self._changed()

    def update(self) -> None:
        # Norms that were accepted can wait for the next correction. Until then, all searches stay valid.
        if any(value not in ("", suggested) for _, suggested, value in self._latest):
            self._teach_remembered()
        super().update()

    def remember(self, word: Word, value: str, count: int) -> None:
        if value not in self.memory[f"f{word.form}"]:
            self._untaught.append((word.form, value))
            self.tally[0] += 1
            self.tally[1] += value == plain(word.form)
        self.memory.add(f"f{word.form}", value, count)
        self.memory.add(f"k{skeleton(word.form)}", value, count)
        if word.tag:
            self.memory.add(f"T{value}", word.tag, count)
            self.memory.add("T", word.tag, count)
        self._changed()

    def _cases(self, batch: Batch, norms: np.ndarray) -> Iterable[tuple[str, str, str, str, bool]]:
        tags = batch.value("pos"), self.starter_tags(batch)
        return zip(batch.each(str), norms, *tags, (batch.position == 0).tolist(), strict=True)

    def observe(self, batch: Batch) -> None:
        super().observe(batch)
        self.observe_capitals(batch)

    def observe_capitals(self, batch: Batch) -> None:
        for case in self._cases(batch, batch.gold("norm")):
            if case[1]:
                self.capitals.observe(*case)

    def suggest(self, batch: Batch, depth: int) -> Ranking:
        ranking = super().suggest(batch, depth)
        for column in ranking.values.T:
            if column.any():
                cases, index = distinct(self._cases(batch, column))
                column[:] = strings([case[1] and self.capitals.restore(*case) for case in cases])[index]
        return ranking

    def prepare(self, raw: Batch) -> None:
        self.raw = Counter(form for form in raw.each(simplify) if is_word(form))
        self.raw[""] = len(raw) or 1  # The total.

    def train(self) -> None:
        super().train()
        self._teach_remembered()
        self.own_words, self.recent, self._search = Trie(shares(dict(self.totals))), {}, None
        self._changed()

    def refine(self) -> None:
        """Learn the scribe's habits from the raw text, by way of the surest guesses at it."""
        if self.tally[0] > ENOUGH_PAIRS:
            return
        for types in SELF_TAUGHT_TYPES[: 1 if self.head else None]:
            guesses = {}
            for form, _count in self.raw.most_common(types):
                if form and not self.memory[f"f{form}"]:
                    norms, evidence = self._spelling(form)
                    scores = evidence @ self.ranker.dense[0, :OUT_OF_CONTEXT]
                    sureness = 1 / np.exp(scores - scores[0]).sum()
                    if sureness > 0.5:
                        guesses[form] = norms[0], round(float(sureness), 2)
            for sign, lessons in (-1, self.guesses), (1, guesses):
                for form, (norm, weight) in lessons.items():
                    self._teach(form, norm, sign * weight * SELF_TAUGHT_WEIGHT)
            self._adopt(guesses)
            self.self_taught = bool(guesses)

    def _adopt(self, guesses: dict[str, tuple[str, float]]) -> None:
        self.guesses, self.guessed, self._search = guesses, {}, None
        for norm, weight in guesses.values():
            self.guessed[norm] = self.guessed.get(norm, 0) + weight
        self._changed()

    def legacy(self) -> State:
        self._teach_remembered()
        capitals = {key: counts for key, counts in self.capitals.memory.table.items() if key[0] == "t"}
        edits = {"forward": self.forward.legacy(), "backward": self.backward.legacy()}
        return super().legacy() | edits | {"capitals": capitals, "fits": self.capitals.fits}

    def state(self) -> State:
        self._teach_remembered()
        return super().state() | {
            "edits": [self.forward.table, self.backward.table],
            "capitals": [self.capitals.memory.table, self.capitals.fits],
            "guesses": self.guesses,
            "own words": list(self.own_words.arrays),
            "alphabet": self.own_words.alphabet,
            "recent": self.recent,
            "raw": self.raw,
            "tally": self.tally,
        }

    def restore(self, state: State) -> None:
        super().restore(state)
        self.forward.table, self.backward.table = state["edits"]
        self.capitals.memory.table, self.capitals.fits = state["capitals"]
        self.own_words.arrays = tuple(array.copy() for array in state["own words"])
        self.own_words.alphabet, self.recent = state["alphabet"], state["recent"]
        self.raw, self.tally = Counter(state["raw"]), state["tally"]
        self._adopt(state["guesses"])


def _fit(memory: Memory, norm: str, tag: str) -> float:
    """log P(tag | norm) / P(tag), which is 0 where nothing is known."""
    counts = memory[f"T{norm}"]
    if not (counts and tag):
        return 0.0
    tags = memory["T"]
    prior = (tags.get(tag, 0) + 1) / (sum(tags.values()) + 10)
    return max(-4.0, math.log((counts.get(tag, 0) / prior + 2) / (sum(counts.values()) + 2)))
