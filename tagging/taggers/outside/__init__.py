"""Two small taggers for other stages of German. They share nothing with the starter but its data."""

import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import ClassVar

from tagging.batch import Batch, opening
from tagging.document import Sentence
from tagging.model import Setup
from tagging.spelling import is_word, plain, shape, skeleton
from tagging.storage import State, pack, unpack
from tagging.taggers.crf import Crf, Features

# By name: the folder of the starter's data that each learns from, and its tagset.
SOURCES = {"nhg": ("modern", "stts"), "mhg": ("rem", "hits")}
TRAINING_TOKENS = 120_000


def _word(form: str) -> list[str]:
    word, bones = plain(form), skeleton(form)
    affixes = [f"s{word[-2:]}", f"S{bones[-3:]}", f"P{bones[:3]}", f"e{bones[-1:]}", f"p{bones[:2]}"]
    return ["bias", f"w{word}", f"k{bones}", f"c{shape(form)}", *affixes]


class OutsideTagger(Crf):
    PARAMETERS: ClassVar[State] = {"c1": 0.3, "c2": 0.05, "max_iterations": 70}

    def features(self, batch: Batch) -> Iterator[Features]:
        for sentence in batch.sentences:
            bones = ["", *map(skeleton, sentence.forms), ""]
            yield [
                [*_word(form), f"<{bones[i]}", f">{bones[i + 2]}", f">e{bones[i + 2][-2:]}"]
                for i, form in enumerate(sentence.forms)
            ]


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.tagger")


@cache
def _state(name: str) -> State:
    return unpack(path_of(name).read_bytes(), "tagger")


def load(name: str) -> OutsideTagger:
    """A new one for each caller, because crfsuite is not thread-safe."""
    tagger = OutsideTagger(Setup())
    tagger.restore(_state(name))
    return tagger


def handicapped(sentence: Sentence, lower: bool = True, punctuation: bool = False) -> Sentence:
    """As a manuscript may have it: in lower case, and with no punctuation."""
    kept = [i for i, form in enumerate(sentence.forms) if punctuation or is_word(form)]
    forms = [sentence.forms[i].lower() if lower else sentence.forms[i] for i in kept]
    return Sentence(forms, {name: [values[i] for i in kept] for name, values in sentence.columns.items()})


def build(sentences: list[Sentence]) -> bytes:
    """A small corpus is read a second time, without its capitals and punctuation."""
    shuffled = random.Random(0).sample(sentences, len(sentences))
    training = opening([*shuffled, *filter(len, map(handicapped, shuffled))], TRAINING_TOKENS)
    return pack(OutsideTagger(Setup()).fit(training).state(), "tagger")
