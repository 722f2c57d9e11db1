"""Trains the judge by playing through many small projects whose norms are known."""

import random
from collections import Counter
from collections.abc import Iterator

import numpy as np
import torch
from tqdm import tqdm

from tagging.batch import opening, pieces
from tagging.document import Sentence
from tagging.model import Setup
from tagging.normalize.normalizer import Normalizer
from tagging.pipeline import Pipeline
from tagging.spelling import is_word, simplify
from tagging.starters.recipe import Recipe
from tagging.storage import pack

GOLD_SIZES = (0, 30, 100, 100, 250, 250, 500, 1000, 1000, 3000)
TEST_TOKENS = 2000
PROJECTS = 90
MAX_CANDIDATES = 24
HIDDEN = 32
STEPS = 4000

# Clues [candidates, kinds], and how often each candidate was the answer.
Case = tuple[np.ndarray, list[int]]


def _play(text: list[Sentence], language: str, chance: random.Random) -> Iterator[Case]:
    text = pieces([Sentence(s.forms, {"norm": s.gold("norm")}) for s in text], 30)
    gold = opening(text, chance.choice(GOLD_SIZES))
    test = opening(text[len(gold) :][::-1], TEST_TOKENS)
    model = Pipeline(Setup(("norm",), language)).fit(gold, test).models["norm"]
    assert isinstance(model, Normalizer)
    answers: dict[str, Counter[str]] = {}
    for sentence in test:
        for form, norm in zip(sentence.forms, sentence.gold("norm"), strict=True):
            if norm and is_word(form):
                answers.setdefault(simplify(form), Counter())[norm.lower()] += 1
    for form, norms in answers.items():
        candidates = model.candidates(form)[-MAX_CANDIDATES:]
        if len(candidates) > 1 and any(norms[c] for c in candidates):
            yield model.clues(form, candidates), [norms[c] for c in candidates]


def play(recipe: Recipe) -> list[Case]:
    """The projects run on the judge that is installed, so a second round can gain a little."""
    chance = random.Random(0)
    texts = [
        (text, corpus.language)
        for corpus in recipe.corpora
        for text in chance.sample(corpus.texts, min(len(corpus.texts), 44 if corpus.language == "de" else 8))
        if "norm" in text[0].columns
    ]
    chosen = tqdm(chance.choices(texts, k=PROJECTS), "Playing projects", disable=None)
    return [case for text, language in chosen for case in _play(text, language, chance)]


def train_judge(cases: list[Case]) -> bytes:
    torch.manual_seed(0)
    kinds = cases[0][0].shape[1]
    clues = torch.zeros(len(cases), MAX_CANDIDATES, kinds)
    counts, padding = torch.zeros(clues.shape[:2]), torch.full(clues.shape[:2], -1e4)
    for i, (rows, answers) in enumerate(cases):
        clues[i, : len(rows)], counts[i, : len(rows)] = torch.tensor(rows), torch.tensor(answers)
        padding[i, : len(rows)] = 0
    counts /= counts.sum(1, keepdim=True) ** 0.4  # Frequent forms count for more, but not in full.
    layers = [
        torch.zeros(kinds),
        torch.randn(kinds, HIDDEN) / 6,
        torch.zeros(HIDDEN),
        torch.randn(HIDDEN) / 6,
    ]
    direct, hidden, bias, output = (layer.requires_grad_() for layer in layers)
    optimizer = torch.optim.AdamW(layers, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.02, total_steps=STEPS)
    for _ in range(STEPS):
        rows_ = torch.randint(len(cases), (256,))
        scores = clues[rows_] @ direct + torch.tanh(clues[rows_] @ hidden + bias) @ output + padding[rows_]
        optimizer.zero_grad()
        torch.autograd.backward(-(counts[rows_] * scores.log_softmax(1)).sum(1).mean())
        optimizer.step()
        schedule.step()
    return pack({"layers": [layer.detach().numpy() for layer in layers]}, "judge")
