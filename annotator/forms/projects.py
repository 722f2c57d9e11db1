"""A project and its settings."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from annotator.live.setup import OWN_STARTER
from annotator.models import Project
from tagging import methods, tagsets
from tagging.errors import InputError, naming
from tagging.formats.bundle import File
from tagging.formats.limits import check_size
from tagging.formats.lists import read_tagset

LANGUAGES = [
    ("de", _("German, normalized to the modern language")),
    ("gmh", _("Middle High German, normalized to the classical language")),
    *[
        ("nl", _("Dutch")),
        ("en", _("English")),
        ("fr", _("French")),
        ("el", _("Greek")),
        ("hu", _("Hungarian")),
    ],
    *[
        ("is", _("Icelandic")),
        ("it", _("Italian")),
        ("pl", _("Polish")),
        ("pt", _("Portuguese")),
        ("sl", _("Slovene")),
    ],
    *[("es", _("Spanish")), ("sv", _("Swedish"))],
    ("", _("Another language, or an old stage in its own spelling")),
]
LAYER_CHOICES = [
    ("norm", _("norm: the word in a regular spelling")),
    ("pos", _("tag: its part of speech")),
    ("lemma", _("lemma: its dictionary entry")),
    ("morph", _("morph: its case, number, tense and so on")),
]
TAGSET_CHOICES = [
    ("stts", _("STTS, for Early New High German and later")),
    ("hits", _("HiTS, for Middle High German")),
    ("shits", _("sHiTS, a simplified HiTS")),
    ("upos", _("UPOS, for any language")),
    ("", _("My own")),
]
LANGUAGE_CODE = r"^[a-z]{2,3}$"
METHODS = [name for name in methods.METHODS if name not in methods.CHALLENGERS]
STARTERS = [
    ("", _("The usual one for the language")),
    ("german", _("German")),
    (OWN_STARTER, _("An uploaded one")),
    ("none", _("None")),
]


def contents(upload: "UploadedFile[bytes] | None") -> File | None:
    if upload is None:
        return None
    with naming(upload.name or ""):
        check_size(upload.size or 0)
    return upload.name or "", upload.read()


class _Basics(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    language = forms.ChoiceField(label=_("Language"), choices=LANGUAGES, required=False, initial="de")
    code = forms.RegexField(
        LANGUAGE_CODE,
        label=_("Code of another language"),
        required=False,
        help_text=_("Only if norms are written in a modern language that is not listed, such as cs or da."),
    )
    layers = forms.MultipleChoiceField(
        label=_("What do you annotate?"),
        choices=LAYER_CHOICES,
        widget=forms.CheckboxSelectMultiple,
        initial=["norm", "pos"],
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["language"] = data.pop("code", "") or data.get("language", "")
        return data


class NewProjectForm(_Basics):
    tagset = forms.ChoiceField(
        label=_("Tagset"), choices=TAGSET_CHOICES, required=False, initial=next(iter(tagsets.TITLES))
    )
    tags = forms.CharField(
        label=_("Your own tags"),
        widget=forms.Textarea({"rows": 3}),
        required=False,
        help_text=_(
            "One a line, followed by its definition. You can also leave this empty: "
            "tags can come from an imported text, or be added as you go."
        ),
    )

    def clean_tags(self) -> dict[str, str]:
        text = self.cleaned_data["tags"]
        lines = "\n".join("\t".join(line.split(None, 1)) + "\t" for line in text.splitlines())
        try:
            return read_tagset(lines.encode(), str(self["tags"].label)) if text else {}
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class SettingsForm(_Basics):
    starter = forms.ChoiceField(
        label=_("Starter"),
        choices=STARTERS,
        required=False,
        help_text=_("What the model knows before your first sentence."),
    )
    starter_file = forms.FileField(label=_("Upload a starter"), required=False)
    word_list = forms.FileField(
        label=_("Upload a word list"),
        required=False,
        help_text=_("The words that norms may be: one a line, with or without a frequency."),
    )
    drop_words = forms.BooleanField(label=_("Remove the word list"), required=False)
    method = forms.ChoiceField(
        label=_("Method"),
        choices=[
            ("default", _("Glossator’s own (recommended)")),
            (
                _("From published studies, for comparison"),
                [(name, name) for name in METHODS if name != "default"],
            ),
        ],
        help_text=_("How suggestions are made. The manual describes each method."),
    )
    sweep_precision = forms.FloatField(
        label=_("Sweep’s target, in percent"),
        min_value=80,
        max_value=99.9,
        step_size=0.1,
        help_text=_("How many of the values that Sweep offers must be right."),
    )
    credits = forms.CharField(
        label=_("Credits"),
        widget=forms.Textarea({"rows": 3}),
        required=False,
        help_text=_("Sources and people, for the quality report."),
    )

    def __init__(self, project: Project, data: Any, files: Any) -> None:
        listed = project.language in dict(LANGUAGES)
        initial = {
            name: getattr(project, name) for name in ("name", "layers", "starter", "method", "credits")
        }
        initial |= {
            "language": project.language * listed,
            "code": project.language * (not listed),
            "sweep_precision": round(100 * project.sweep_precision, 1),
        }
        super().__init__(data, files, initial=initial)
        if words := project.attachments.filter(kind="words").values_list("name", flat=True).first():
            self.fields["drop_words"].help_text = words
        else:
            del self.fields["drop_words"]

    def settings(self) -> dict[str, Any]:
        data = self.cleaned_data
        return (
            data
            | {name: contents(data[name]) for name in ("starter_file", "word_list")}
            | {"sweep_precision": round(data["sweep_precision"] / 100, 4)}
        )


class TagForm(forms.Form):
    name = forms.CharField(label=_("Tag"), max_length=60)
    definition = forms.CharField(label=_("Definition"), max_length=500, required=False)


class ChangeTagForm(TagForm):
    guideline = forms.CharField(
        label=_("Guideline"),
        widget=forms.Textarea({"rows": 5}),
        required=False,
        max_length=10_000,
        help_text=_("Examples and hard cases. Annotators see them beside the tag."),
    )
    retired = forms.BooleanField(
        label=_("Retired"),
        required=False,
        help_text=_("It stays where it is, but is no longer suggested or accepted."),
    )


class GuidelinesForm(forms.Form):
    guidelines = forms.CharField(
        label=_("Guidelines"), widget=forms.Textarea({"rows": 6}), required=False, max_length=200_000
    )


class FileForm(forms.Form):
    file = forms.FileField(label=_("File"))


class TitleForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
