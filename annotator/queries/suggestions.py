"""The live model's suggestions for stored tokens."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from annotator.live.model import MODELS, model_of
from annotator.live.setup import active_tags
from annotator.live.survey import CORPORA
from annotator.models import Project, Token
from annotator.queries.notes import struck_in
from annotator.services.importing import guess_column
from tagging.document import Sentence

CANDIDATES = 9
# Less likely candidates are not worth a glance, beyond the first few.
LEAST_LIKELY, ALWAYS_SHOWN = 0.002, 4
# Another tool's guess leads only where the model is less sure than this.
GUESS_CONFIDENCE = 0.5


# A token's id and a layer.
Cell = tuple[int, str]


class Offer(NamedTuple):
    value: str
    confidence: float
    known: bool
    candidates: list[tuple[str, float]]


def _with_guess(candidates: list[tuple[str, float]], guess: str) -> list[tuple[str, float]]:
    if not candidates or candidates[0][1] < GUESS_CONFIDENCE:
        return [
            (guess, GUESS_CONFIDENCE),
            *(pair for pair in candidates[: CANDIDATES - 1] if pair[0] != guess),
        ]
    return candidates if guess in dict(candidates) else [*candidates[: CANDIDATES - 1], (guess, 0.0)]


def _sentences(project: Project, tokens: Iterable[Token], given: Mapping[Cell, str]) -> list[Sentence]:
    sentences = []
    for _, group in groupby(tokens, lambda token: token.sentence_id):
        own = list(group)
        columns = {layer: [given.get((t.pk, layer), t.value(layer)) for t in own] for layer in project.layers}
        sentences.append(
            Sentence([t.form for t in own], {k: values for k, values in columns.items() if any(values)})
        )
    return sentences


def is_idle(project: Project) -> bool:
    """Whether its model and text are in memory, and nobody is waiting for them."""
    return MODELS.is_idle(project.key) and CORPORA.is_idle(project.key)


def anticipate(project: Project, tokens: Iterable[Token]) -> None:
    """Spares a later `suggest` most of its work."""
    with model_of(project) as pipeline:
        for sentence in _sentences(project, tokens, {}):
            pipeline.anticipate(sentence)


def suggest(
    project: Project,
    tokens: Sequence[Token],
    given: Mapping[Cell, str] | None = None,
    tags: Collection[str] | None = None,
    guesses: bool = True,
) -> dict[Cell, Offer]:
    """Gold, and the values `given` on top of it, inform the suggestions for the rest."""
    given, tags = given or {}, active_tags(project) if tags is None else tags
    offers, struck = {}, struck_in({token.sentence_id or 0 for token in tokens})
    with model_of(project) as pipeline:
        pipeline.allow(tags)
        for layer, ranking in pipeline.suggest(_sentences(project, tokens, given), CANDIDATES).items():
            for i, token in enumerate(tokens):
                usable = [(v, round(p, 4)) for v, p in ranking.candidates(i) if layer != "pos" or v in tags]
                candidates = [
                    pair for n, pair in enumerate(usable) if n < ALWAYS_SHOWN or pair[1] >= LEAST_LIKELY
                ]
                if (
                    guesses
                    and (guess := token.extra.get(guess_column(layer)))
                    and (layer != "pos" or guess in tags)
                ):
                    candidates = _with_guess(candidates, guess)
                if refused := struck.get((token.pk, layer)):
                    candidates = [pair for pair in candidates if pair[0] not in refused]
                if candidates:
                    offers[token.pk, layer] = Offer(
                        *candidates[0], pipeline.knows(layer, token.form), candidates
                    )
    return offers


def sweep_bars(project: Project) -> dict[str, float]:
    with model_of(project) as pipeline:
        return {layer: pipeline.sweep_bar(layer, project.sweep_precision) for layer in pipeline.models}
