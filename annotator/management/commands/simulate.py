import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management import base
from annotator.models import Queue
from evaluation.charts import line_chart
from tagging.errors import naming
from tagging.formats import replacing

BAR = 30


class Command(base.Command):
    help = "Replay a tagged text through the queues with a perfect annotator, and report the effort."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", type=Path)
        parser.add_argument("--queue", choices=Queue.values, default="read")
        parser.add_argument("--tokens", type=base.positive, default=2000, help="how many to confirm")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--plot", type=Path, metavar="FILE.svg")
        base.add_model_options(parser)

    def handle(self, **options: Any) -> None:
        from evaluation.simulation import simulate  # noqa: PLC0415 (the models take a second to import)

        text, start, raw = (
            base.read_all(paths, options)
            for paths in ([options["gold"]], options["train"], options["unlabelled"])
        )
        setup = base.setup_from(options, start + text, layers=["pos"])
        with base.progress_bar("Simulating") as progress, naming(str(options["gold"])):
            curve = list(
                simulate(
                    setup,
                    text,
                    options["queue"],
                    options["tokens"],
                    start=start,
                    raw=raw,
                    progress=lambda done: progress(done / options["tokens"]),
                )
            )
        if options["plot"]:
            chart = line_chart(
                "Tag accuracy",
                {options["queue"]: [(p.tokens, p.accuracy) for p in curve]},
                "tokens confirmed",
                "accuracy",
            )
            with replacing(options["plot"]) as partial:
                partial.write_text(chart.svg, encoding="utf-8")
        if options["json"]:
            self.stdout.write(json.dumps({"curve": [point._asdict() for point in curve]}))
            return
        self.stdout.write("tokens  corrections  keystrokes  accuracy")
        for p in curve:
            self.stdout.write(
                f"{p.tokens:6}{p.corrections:13}{p.keystrokes:12}{p.accuracy:10.1%}  "
                f"{'#' * round(BAR * p.accuracy)}"
            )
