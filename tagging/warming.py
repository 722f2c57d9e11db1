"""Gets the slow first steps over with: importing the libraries and compiling the inner loops."""

from tagging.document import Sentence
from tagging.model import Setup
from tagging.pipeline import Pipeline


def compile_everything() -> None:
    """numba keeps what it compiles on disk, so this is slow only once after installing."""
    sentence = Sentence(["vnd", "jm"], {"norm": ["und", "ihm"], "pos": ["KON", "PPER"]})
    pipeline = Pipeline(Setup(("norm", "pos"))).fit([sentence])
    pipeline.learn(sentence)
    pipeline.suggest([Sentence(["vns"])])
