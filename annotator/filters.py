"""Template filters, available in every template."""

from datetime import datetime
from typing import TYPE_CHECKING

from django import template
from django.utils import dateformat
from django.utils.formats import number_format
from django.utils.html import format_html_join
from django.utils.translation import gettext as _

from annotator.models import LAYER_NAMES
from annotator.models.jobs import METHOD_NAMES

if TYPE_CHECKING:
    from annotator.queries.editor import Word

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
def method_name(method: str) -> str:
    return str(METHOD_NAMES.get(method, method))


@register.filter(expects_localtime=True)
def day(when: datetime) -> str:
    return dateformat.format(when, _("j M Y"))


@register.filter(expects_localtime=True)
def moment(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"


@register.filter
def cells(word: "Word") -> str:
    """A token's values in the editor. As a loop in the template, they take a fifth of the page's time."""
    return format_html_join(
        "",
        '<input class="cell {0} {1}" data-layer="{0}" value="{2}" size="{3}" aria-label="{4}">',
        (
            (v.layer, v.state, v.value, max(2, len(v.value) + 1), f"{word.token.form}: {v.name}")
            for v in word.values
        ),
    )


@register.filter
def words(text: str) -> list[str]:
    return text.split()
