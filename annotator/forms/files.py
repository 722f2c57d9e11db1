"""Importing and exporting."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.forms.rendering import valid
from annotator.models import Project
from annotator.services.importing import ImportChoices
from tagging.document import LAYERS, ReadOptions
from tagging.formats import FORMATS, WRITABLE

ENCODINGS = [
    ("", "UTF-8"),
    ("cp1252", _("Western, from Windows (cp1252)")),
    ("utf-16", _("Excel’s “Unicode text” (UTF-16)")),
    ("mac-roman", _("Western, from an old Mac")),
    ("cp1250", _("Central European (cp1250)")),
    ("cp1251", _("Cyrillic (cp1251)")),
    ("cp1253", _("Greek (cp1253)")),
]
SENTENCE_MODES = [
    ("", _("as seems best")),
    ("punctuation", _("by punctuation")),
    ("line", _("by line, for verse")),
    ("length", _("by length")),
]
READINGS = [
    ("edited", _("edited: expanded and corrected")),
    ("diplomatic", _("diplomatic: as in the source")),
]
TAG_COLUMNS = [("", _("UPOS, if there is one")), ("upos", "UPOS"), ("xpos", "XPOS")]
DROP_TAG = " "

FORMAT_NAMES = {name: kind.title for name, kind in FORMATS.items()} | {"text": _("Plain text")}


class ManyFiles(forms.ClearableFileInput):
    allow_multiple_selected = True


class UploadForm(forms.Form):
    uploads = forms.Field(
        label=_("Files"),
        widget=ManyFiles,
        required=False,
        help_text=_(
            "Plain text, Word, TSV, CSV, Excel, CoNLL-U, TEI, CorA-XML, TCF, vertical, "
            "word_TAG or PAGE XML. Several at once, or a ZIP."
        ),
    )
    text = forms.CharField(
        label=_("Or paste a text"), widget=forms.Textarea({"rows": 8}), required=False, strip=False
    )
    title = forms.CharField(
        label=_("Title"), max_length=200, required=False, help_text=_("By default, the file’s name.")
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if not self.errors and not (data["uploads"] or data["text"].strip()):
            raise forms.ValidationError(_("Choose a file or paste a text."))


class ReadingForm(forms.Form):
    """How an upload is to be read."""

    format = forms.ChoiceField(
        label=_("Format"),
        choices=[("", _("by the file’s name")), *FORMAT_NAMES.items()],
        required=False,
    )
    encoding = forms.ChoiceField(label=_("Encoding"), choices=ENCODINGS, required=False)
    sentences = forms.ChoiceField(label=_("Sentences"), choices=SENTENCE_MODES, required=False)
    reading = forms.ChoiceField(label=_("Reading"), choices=READINGS, required=False)
    tag_column = forms.ChoiceField(label=_("Tag"), choices=TAG_COLUMNS, required=False)
    columns = forms.MultipleChoiceField(
        choices=[(name, name) for name in ("", "form", *LAYERS)], required=False
    )
    labels = forms.ChoiceField(
        label=_("The labels in this file are"),
        choices=[
            ("gold", _("checked by people: the model learns from them")),
            ("guesses", _("another tool’s guesses: they are only offered")),
        ],
        required=False,
    )

    def options(self) -> ReadOptions:
        data = {name: value for name, value in valid(self).items() if value and name != "labels"}
        return ReadOptions(columns=tuple(data.pop("columns", ())), **data)

    def choices(self, data: QueryDict) -> ImportChoices:
        pairs = zip(data.getlist("unknown"), data.getlist("becomes"), strict=False)
        return ImportChoices(
            valid(self)["labels"] == "guesses", {tag: target.strip() for tag, target in pairs if target}
        )


class ExportForm(forms.Form):
    document: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(
        None, label=_("Text"), required=False, empty_label=_("all texts")
    )
    format = forms.ChoiceField(
        label=_("Format"),
        choices=[(name, FORMAT_NAMES[name]) for name in WRITABLE],
        help_text=_("An edition that was imported as TEI comes back as the same file, annotated."),
    )
    completed = forms.TypedChoiceField(
        label=_("Values"),
        choices=[
            (0, _("confirmed work only")),
            (1, _("completed by the model, with each of its values marked")),
        ],
        coerce=lambda value: value == "1",
        widget=forms.RadioSelect,
        initial=0,
    )
    places = forms.BooleanField(label=_("Add columns for text, page and line to a table"), required=False)

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["document"].queryset = project.documents  # type: ignore[attr-defined]
        self.fields["places"].initial = project.documents.count() > 1
