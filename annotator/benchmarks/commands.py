"""The commands as whole processes, start-up included."""

import sys
from pathlib import Path

from annotator.benchmarks.bench import MANAGE, Bench
from annotator.benchmarks.processes import measured

GOLD_TOKENS = 11_000


def run(bench: Bench) -> None:
    text, output = (
        bench.file("text.tsv", [sentence.bare() for sentence in bench.text]),
        bench.folder / "output.tsv",
    )
    gold = bench.file("gold.tsv", bench.annotated(GOLD_TOKENS, ("pos",)))
    del bench.text  # A child's peak memory starts from its parent's.

    def timed(work: str, *arguments: str | Path) -> float:
        taken, megabytes, _ = measured([*MANAGE, *arguments])
        bench.report("command", work, taken, "s", megabytes)
        return taken

    timed("start, with no model", "convert", "--help")
    timed("convert TSV to CoNLL-U", "convert", text, "-o", bench.folder / "output.conllu")
    ours = timed("train and tag, tags only", "tag", text, "-o", output, "--train", gold)
    if bench.peer:
        bench.report(
            "command",
            "train and tag, tags only",
            measured([sys.executable, bench.peer, gold, text, output])[0] / ours,
            "× peer",
        )
    timed("tag four layers, starter on", "tag", text, "-o", output, "--language", "gmh")
