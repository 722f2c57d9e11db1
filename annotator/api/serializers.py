"""The shapes of requests and answers."""

from typing import Any

from rest_framework import serializers as s

from annotator.forms.editor import MAX_ID
from annotator.forms.projects import LANGUAGE_CODE, METHODS, STARTERS
from annotator.jobs.access import STARTABLE
from annotator.models import Change, Document, Job, ModelVersion, Project, Tag
from annotator.models.projects import SETTINGS
from tagging import tagsets
from tagging.document import LAYERS
from tagging.formats import FORMATS, WRITABLE
from tagging.sentences import MODES


def _id(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=0, max_value=MAX_ID, **options)


def _text() -> s.CharField:
    return s.CharField(required=False, allow_blank=True)


class ProjectSerializer(s.ModelSerializer):
    language = s.RegexField(LANGUAGE_CODE, allow_blank=True, required=False)
    layers = s.ListField(child=s.ChoiceField(LAYERS), min_length=1)
    starter = s.ChoiceField([name for name, _ in STARTERS], required=False)
    method = s.ChoiceField(METHODS, required=False)
    sweep_precision = s.FloatField(min_value=0.8, max_value=0.999, required=False)
    double_share = s.FloatField(min_value=0, max_value=1, required=False)

    class Meta:
        model = Project
        fields = ("id", *SETTINGS)
        read_only_fields = ("tagset",)


class NewProjectSerializer(s.Serializer):
    name = s.CharField(max_length=200)
    language = s.RegexField(LANGUAGE_CODE, allow_blank=True, default="")
    layers = s.ListField(child=s.ChoiceField(LAYERS), min_length=1, default=["norm", "pos"])
    tagset = s.ChoiceField(["", *tagsets.TITLES], default="")


class TagSerializer(s.ModelSerializer):
    class Meta:
        model = Tag
        fields = ("id", "name", "definition", "guideline", "state")


class NewTagSerializer(s.Serializer):
    name = s.CharField()
    definition = s.CharField(allow_blank=True, default="")


class TagChangeSerializer(NewTagSerializer):
    guideline = _text()
    retired = s.BooleanField()


class DocumentSerializer(s.ModelSerializer):
    class Meta:
        model = Document
        fields = ("id", "title")


class ImportSerializer(s.Serializer):
    files = s.ListField(child=s.FileField(), required=False)
    text = s.CharField(required=False, trim_whitespace=False, help_text="Plain text, in place of files.")
    title = s.CharField(max_length=200, default="")
    format = s.ChoiceField(list(FORMATS), required=False)
    encoding = s.CharField(max_length=40, required=False)
    sentences = s.ChoiceField(MODES, required=False)
    reading = s.ChoiceField(["edited", "diplomatic"], required=False)
    tag_column = s.ChoiceField(["upos", "xpos"], required=False)
    guesses = s.BooleanField(default=False, help_text="The file's labels are another tool's, not gold.")
    tag_map = s.DictField(child=s.CharField(allow_blank=True), required=False)
    revises = _id(required=False, help_text="The document of which this is a revised transcription.")


class ValuesSerializer(s.Serializer):
    id = _id()
    norm, pos, lemma, morph = _text(), _text(), _text(), _text()


class TokenSerializer(ValuesSerializer):
    form = s.CharField()
    unsure = s.BooleanField()
    suggestions = s.DictField(
        required=False, help_text="By layer, pairs of a value and its probability, the best first."
    )


class SentenceSerializer(s.Serializer):
    id, document, revision = _id(), _id(), _id()
    tokens = TokenSerializer(many=True)


class SaveSerializer(s.Serializer):
    revision = _id()
    queue = s.ChoiceField(["read", "teach", "audit"], default="read")
    tokens = s.ListField(child=ValuesSerializer(), max_length=1000)


class HitSerializer(s.Serializer):
    token, sentence, document = _id(), _id(), _id()
    left, form, right, url = s.CharField(), s.CharField(), s.CharField(), s.CharField()
    values = s.DictField(help_text="By layer, the value and its state.")


class SearchSerializer(s.Serializer):
    q, layer, state, order = _text(), _text(), _text(), _text()
    exact = s.BooleanField(required=False)
    document, person, focus = _id(required=False), _id(required=False), _id(required=False)


class JobSerializer(s.ModelSerializer):
    class Meta:
        model = Job
        fields = ("id", "kind", "state", "progress", "error", "result", "created")


class NewJobSerializer(s.Serializer):
    kind = s.ChoiceField([str(kind) for kind in STARTABLE])


class ExportSerializer(s.Serializer):
    format = s.ChoiceField(WRITABLE, default="tsv")
    document = _id(required=False)
    completed = s.BooleanField(default=False)
    places = s.BooleanField(default=False)


class VersionSerializer(s.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = ("id", "method", "verdict", "gold_tokens", "scores", "trial", "pinned", "created")


class PinSerializer(s.Serializer):
    version = _id(allow_null=True)


class ChangeSerializer(s.ModelSerializer):
    user = s.CharField(source="user.username")

    class Meta:
        model = Change
        fields = ("id", "user", "kind", "when", "summary", "size", "undoes")


class TextSerializer(s.Serializer):
    text = s.CharField(max_length=100_000, trim_whitespace=False)
    sentences = s.ChoiceField(MODES, default="")
