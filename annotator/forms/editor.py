"""What the editor and its kin send."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from annotator.models import How, Queue
from annotator.services.answers import Answer
from annotator.services.text_edits import ACTIONS

MAX_ID = 2**62
BY_HAND = (How.TYPED, How.PICKED, How.ACCEPTED)


def id_field(required: bool = True) -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=MAX_ID, required=required)


def _answer(row: Any) -> Answer:
    match row:
        case [
            int(token),
            str(layer),
            str(value),
            str(how),
            str(suggested),
            int() | float() | None as confidence,
            bool(known),
        ]:
            if how in BY_HAND and 0 <= token <= MAX_ID and 0 <= (confidence or 0) <= 1:
                return Answer(token, layer, value, how, suggested, confidence, known)
    raise forms.ValidationError(_("These values could not be read. Reload the page."))


class AnswersForm(forms.Form):
    answers = forms.JSONField(required=False)

    def clean_answers(self) -> list[Answer]:
        rows = self.cleaned_data["answers"] or []
        return [_answer(row) for row in (rows if isinstance(rows, list) else [rows])]


class SaveForm(AnswersForm):
    revision = id_field()
    queue = forms.ChoiceField(choices=Queue.choices)
    add_tags = forms.BooleanField(required=False)


class TextEditForm(forms.Form):
    revision = id_field()
    token_id = id_field()
    action = forms.ChoiceField(choices=[(name, name) for name in ACTIONS])
    text = forms.CharField(required=False)


class PlaceForm(forms.Form):
    """Where the editor has come from."""

    queue = forms.ChoiceField(choices=Queue.choices, required=False)
    after = id_field(False)
    saved = id_field(False)
    token = id_field(False)


class CommentForm(forms.Form):
    text = forms.CharField(label=_("Comment"), max_length=5000)


class BulkForm(forms.Form):
    layer = forms.CharField()
    value = forms.CharField(required=False)
    # Pairs of a token and its gold as the preview showed it.
    seen = forms.JSONField()
    overwrite = forms.BooleanField(required=False)

    def clean_seen(self) -> dict[int, str]:
        try:
            return {min(abs(int(token)), MAX_ID): str(value) for token, value in self.cleaned_data["seen"]}
        except (TypeError, ValueError, OverflowError) as error:
            raise forms.ValidationError(_("These values could not be read. Reload the page.")) from error
