from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotator.management import base
from annotator.models import Project
from tagging import tagsets
from tagging.errors import InputError
from tagging.formats import replacing

if TYPE_CHECKING:
    from tagging.starters.recipe import Recipe


class Command(base.Command):
    help = "Build a starter. 'judge' and 'outside' rebuild the other weights that Glossator ships."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["build", "judge", "outside"])
        parser.add_argument(
            "files", type=Path, nargs="*", help="annotated files; with a recipe, the folder of its corpora"
        )
        parser.add_argument("-o", "--output", type=Path)
        parser.add_argument(
            "--project", type=base.positive, metavar="ID", help="learn from this project's gold"
        )
        parser.add_argument("--recipe", type=Path, metavar="FILE")
        parser.add_argument("--language", default="", metavar="CODE")
        parser.add_argument("--tagset", default="", choices=["", *tagsets.TITLES], metavar="NAME")
        parser.add_argument("--credit", default="", metavar="TEXT", help="whose data it is")
        parser.add_argument("--minutes", type=float, default=10, help="the most that training may take")

    def _recipe(self, options: base.Options) -> "Recipe":
        from annotator.services.starters import recipe_of  # noqa: PLC0415
        from tagging.starters import recipe  # noqa: PLC0415

        files = options["files"]
        if options["project"]:
            if project := Project.objects.filter(pk=options["project"]).first():
                return recipe_of(project)
            raise InputError(f"there is no project {options['project']}. Its number is in its address")
        if not files:
            raise InputError("name the annotated files to learn from, or a --project")
        if options["recipe"] or options["action"] != "build":
            return recipe.read_recipe(options["recipe"] or recipe.GERMAN_RECIPE, files[0])
        texts = [base.read_all([path], options) for path in files]
        tagset = options["tagset"] or tagsets.recognize(
            tag for text in texts for s in text for tag in s.gold("pos")
        )
        return recipe.Recipe(
            options["output"].stem,
            [recipe.Corpus(texts, options["language"], tagset or recipe.OWN_TAGSET, options["credit"])],
        )

    def handle(self, **options: Any) -> None:
        if options["action"] == "build" and not (options["output"] and options["minutes"] > 0):
            raise InputError("name the file to write with -o, and give --minutes above 0")
        recipe = self._recipe(options)
        from tagging.starters import build  # noqa: PLC0415 (torch takes a second)

        if options["action"] == "build":
            with replacing(options["output"]) as partial, base.progress_bar("Training") as progress:
                partial.write_bytes(build.build_starter(recipe, 60 * options["minutes"], progress))
        else:
            for path, data in (
                build.rebuilt_judge(recipe)
                if options["action"] == "judge"
                else build.rebuilt_outside(options["files"][0])
            ):
                path.write_bytes(data)
