"""From what a user names (language, starter, tagset, method) to a pipeline's setup."""

from collections.abc import Sequence
from pathlib import Path

from tagging import methods, tagsets
from tagging.document import LAYERS, Sentence, layers_of
from tagging.errors import InputError
from tagging.formats import read_bytes
from tagging.formats.lists import read_tagset
from tagging.model import Setup
from tagging.starters.starter import find_starter


def make_setup(
    gold: Sequence[Sentence] = (),
    *,
    language: str = "",
    starter: str = "",
    tagset: str = "",
    method: str = "default",
    layers: Sequence[str] = (),
    words: dict[str, float] | None = None,
    punctuation: bool = True,
) -> Setup:
    """By default, every layer is filled that the gold has or the starter knows."""
    if method not in methods.METHODS:
        raise InputError(f"there is no method '{method}'. Choose from {', '.join(methods.METHODS)}")
    language = language.lower()
    found = find_starter(starter, language)
    tags = [tag for sentence in gold for tag in sentence.gold("pos") if tag]
    allowed: tuple[str, ...] = ()
    if tagset.lower() in tagsets.TITLES:
        tagset = tagset.lower()
    elif tagset:
        if not Path(tagset).is_file():
            raise InputError(
                f"{tagset}: there is no such tagset. Give a file or one of {', '.join(tagsets.TITLES)}"
            )
        allowed = tuple(read_tagset(read_bytes(Path(tagset)), tagset))
        tagset = tagsets.recognize(allowed)
    elif tags:
        tagset = tagsets.recognize(tags)
    if found and not tagset:
        tagset = found.tagset_for(language, allowed or tags)
    known = {*layers_of(list(gold)), *methods.METHODS[method]}
    if found and not methods.METHODS[method]:
        known |= {layer for layer in LAYERS if found.head(layer, language)}
        known |= {"pos"} if found.tag_heads else set()
    elif not known and (language or words):
        known = {"norm"}
    if not (layers or known):
        raise InputError(
            "there is nothing to learn from. Give an annotated file with --train, a --starter or a --language"
        )
    chosen = tuple(layer for layer in LAYERS if layer in (layers or known))
    return Setup(chosen, language, tagset, found, method, words or {}, punctuation, allowed)
