"""A finished project as the material for a starter."""

from annotator.live.survey import corpus_of
from annotator.models import Project
from tagging.starters.recipe import OWN_TAGSET, Corpus, Recipe


def recipe_of(project: Project) -> Recipe:
    gold = corpus_of(project).gold(project.layers)[1]
    return Recipe(
        project.name, [Corpus([gold], project.language, project.tagset or OWN_TAGSET, project.credits)]
    )
