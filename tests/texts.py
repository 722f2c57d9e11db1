"""Made-up texts in a tiny grammar, with every layer."""

import random

from tagging import formats
from tagging.document import Document, Sentence

# Form, norm, tag, lemma, morph.
ARTICLES = [("der", "der", "ART", "der", "Nom.Sg"), ("eyn", "ein", "ART", "ein", "Nom.Sg")]
ADJECTIVES = [
    (f, n, "ADJA", n[:-1], "Pos")
    for f, n in [
        (
            "kleyne",
            "kleine",
        ),
        ("jvnge", "junge"),
        ("gvte", "gute"),
        ("alte", "alte"),
    ]
]
NOUNS = [
    (f, n, "NN", n, "Nom.Sg")
    for f, n in [
        ("hvnd", "hund"),
        ("ritter", "ritter"),
        ("ſteyn", "stein"),
        ("weyn", "wein"),
        ("mvnd", "mund"),
    ]
]
VERBS = [
    (f, n, "VVFIN", n[:-1] + "en", "3.Sg")
    for f, n in [("ſagt", "sagt"), ("bleybt", "bleibt"), ("rvft", "ruft"), ("lacht", "lacht")]
]
AND, STOP = ("vnd", "und", "KON", "und", "_"), (".", ".", "$.", ".", "_")
LAYERS = ("norm", "pos", "lemma", "morph")


def sentences(count, layers=LAYERS, seed=0):
    pick = random.Random(seed).choice
    made = []
    for _ in range(count):
        words = [
            pick(ARTICLES),
            *pick([[], [pick(ADJECTIVES)]]),
            pick(NOUNS),
            pick(VERBS),
            *pick([[], [AND, pick(VERBS)]]),
            STOP,
        ]
        forms, *columns = map(list, zip(*words, strict=True))
        made.append(
            Sentence(forms, {k: values for k, values in zip(LAYERS, columns, strict=True) if k in layers})
        )
    return made


def tsv(count, layers=LAYERS, seed=0):
    return formats.write(Document(sentences(count, layers, seed)), "tsv").decode()


def forms_of(document):
    return [sentence.forms for sentence in document.sentences]
