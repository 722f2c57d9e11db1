"""Template filters, available in every template."""

from django import template
from django.utils.formats import number_format

from annotator.models import LAYER_NAMES

register = template.Library()


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{number_format(round(100 * share, digits), digits)}\u202f%"


@register.filter
def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else number_format(round(value, digits), digits, force_grouping=True)


@register.filter
def layer_name(layer: str) -> str:
    return str(LAYER_NAMES.get(layer, layer))


@register.filter
def words(text: str) -> list[str]:
    return text.split()
