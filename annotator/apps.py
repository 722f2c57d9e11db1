from django.apps import AppConfig
from django.utils.translation import gettext

from tagging import translation


class AnnotatorConfig(AppConfig):
    name = "annotator"

    def ready(self) -> None:
        translation.translator = gettext
