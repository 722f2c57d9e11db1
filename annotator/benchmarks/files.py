"""Each format, written and read from Python."""

from functools import partial

from annotator.benchmarks.bench import Bench, seconds
from tagging import formats
from tagging.document import Document, ReadOptions


def run(bench: Bench) -> None:
    sentences = bench.annotated(bench.size, ("norm", "pos"))
    for kind in formats.WRITABLE:
        data = bytearray()

        def write(kind: str = kind, data: bytearray = data) -> None:
            data.extend(formats.write(Document(sentences), kind))

        if kind != "xlsx" or bench.size < 900_000:  # A sheet has no room for more.
            bench.report("Python", f"write {kind}", seconds(write), "s")
            bench.report(
                "Python",
                f"read {kind}",
                seconds(partial(formats.read, bytes(data), "a", ReadOptions(kind))),
                "s",
            )
