import json
import os
import sys
import tempfile
from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from annotator.benchmarks.bench import MANAGE, Bench
from annotator.benchmarks.processes import measured
from annotator.management import base
from annotator.management.layout import aligned

GROUPS = {
    "learning": "learning:run",
    "files": "files:run",
    "commands": "commands:run",
    "transfer": "pages:transfer",
    "pages": "pages:run",
    "crowd": "crowd:run",
    "projects": "projects:run",
}


class Command(base.Command):
    help = "Time every feature on real text. It works in temporary folders and leaves your data alone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "data", type=Path, help="a Middle High German TSV file with all layers, or a folder of them"
        )
        parser.add_argument("--tokens", type=base.positive, nargs="+", default=[10_000, 100_000, 1_000_000])
        parser.add_argument("--only", choices=list(GROUPS), nargs="+", default=list(GROUPS))
        parser.add_argument(
            "--peer",
            type=Path,
            metavar="SCRIPT",
            help="a tagger to compare with, run as SCRIPT TRAIN INPUT OUTPUT",
        )
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--inside", type=Path, help=SUPPRESS)

    def _group(self, options: base.Options, group: str, size: int) -> list[dict[str, Any]]:
        self.stderr.write(f"{group}, {size:,} tokens", lambda text: text)
        own = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GLOSSATOR_", "DATABASE_URL", "REDIS_URL"))
        }
        with tempfile.TemporaryDirectory() as folder:
            own |= {"GLOSSATOR_DATA": folder, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            arguments = [options["data"], "--tokens", str(size), "--only", group, "--inside", folder]
            _, megabytes, output = measured(
                [*MANAGE, "benchmark", *arguments, *(["--peer", options["peer"]] if options["peer"] else [])],
                own,
            )
        return [
            row | {"peak_mb": row["peak_mb"] or megabytes} for row in map(json.loads, output.splitlines())
        ]

    def handle(self, **options: Any) -> None:
        sizes = options["tokens"]
        if options["inside"]:
            resolve_name(f"annotator.benchmarks.{GROUPS[options['only'][0]]}")(
                Bench(options["data"], sizes[0], options["inside"], options["peer"])
            )
            return
        rows = [
            row for group in options["only"] for size in sizes for row in self._group(options, group, size)
        ]
        if options["json"]:
            self.stdout.write(json.dumps(rows, ensure_ascii=False, indent=1))
            return
        table: dict[tuple[str, str], dict[object, object]] = {}
        for row in rows:
            cells = table.setdefault((f"{row['interface']}: {row['work']}", row["unit"]), {})
            cells |= {
                row[
                    "tokens"
                ]: f"{row['value']:,.{0 if row['value'] >= 100 else 1 if row['value'] >= 2 else 2}f}",
                "peak": row["peak_mb"] and round(row["peak_mb"]),
            }
        header = ["work", "unit", *(f"{size:,}" for size in sizes), "peak MB"]
        self.stdout.write(
            "\n".join(
                aligned(
                    [header, *([*key, *map(cells.get, [*sizes, "peak"])] for key, cells in table.items())]
                )
            )
        )
