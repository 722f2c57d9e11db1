"""Sentences, queues, saving, undo, search, and tagging of posted text."""

from itertools import groupby
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import serializers as shapes
from annotator.api.base import ProjectEndpoint
from annotator.forms.filters import SearchForm
from annotator.models import How, Membership, Queue, Role, Sentence, Token
from annotator.queries.editor import sheet_of
from annotator.services import exporting, queues, saving, undo
from annotator.services.answers import Answer, ConflictError, own_annotation, revision_of
from annotator.views.responses import as_id
from tagging import formats
from tagging.document import LAYERS, ReadOptions, confidence_column


def _token(token: Token, values: dict[str, str]) -> dict[str, Any]:
    return {"id": token.pk, "form": token.form, "unsure": token.unsure} | values


def _in_full(member: Membership, sentence_id: int, blind: bool = False) -> dict[str, Any]:
    sheet = sheet_of(member, get_object_or_404(member.project.sentences, pk=sentence_id), blind)
    tokens = [
        _token(
            word.token, {v.layer: v.value if v.state in ("confirmed", "swept") else "" for v in word.values}
        )
        | {"suggestions": {v.layer: v.offer.candidates if v.offer else [] for v in word.values}}
        for word in sheet.words
    ]
    return {
        "id": sentence_id,
        "document": sheet.sentence.document_id,
        "revision": sheet.revision,
        "tokens": tokens,
    }


class Sentences(ProjectEndpoint):
    serializer_class = shapes.SentenceSerializer

    @extend_schema(
        operation_id="sentences_list",
        parameters=[OpenApiParameter("document", int)],
        responses=shapes.SentenceSerializer(many=True),
    )
    def get(self, request: Request, project_id: int) -> Response:
        """In text order, with their gold but without suggestions."""
        sentences, document = (
            self.project.sentences.order_by("document", "position"),
            request.query_params.get("document"),
        )
        return self.paged(
            sentences.filter(document=as_id(document)) if document else sentences, self._present
        )

    def _present(self, page: list[Sentence]) -> list[dict[str, Any]]:
        rows = groupby(
            Token.objects.filter(sentence__in=page).order_by("sentence", "position"),
            lambda token: token.sentence_id,
        )
        tokens = {
            pk: [_token(t, {layer: t.value(layer) for layer in self.project.layers}) for t in group]
            for pk, group in rows
        }
        return [
            {
                "id": s.pk,
                "document": s.document_id,
                "revision": revision_of(s, own_annotation(s, self.user.pk)),
                "tokens": tokens.get(s.pk, []),
            }
            for s in page
        ]


class OneSentence(ProjectEndpoint):
    serializer_class, to_write = shapes.SentenceSerializer, Role.ANNOTATOR

    def get(self, request: Request, project_id: int, sentence_id: int) -> Response:
        return Response(_in_full(self.member, sentence_id))

    @extend_schema(request=shapes.SaveSerializer, responses={200: shapes.SentenceSerializer, 409: dict})
    def put(self, request: Request, project_id: int, sentence_id: int) -> Response:
        """Confirm the values that are given. A stale revision gets 409, with the sentence as it is now."""
        data, sentence = (
            self.parsed(shapes.SaveSerializer),
            get_object_or_404(self.project.sentences, pk=sentence_id),
        )
        given = [
            Answer(token["id"], layer, token[layer])
            for token in data.pop("tokens")
            for layer in LAYERS
            if layer in token
        ]
        answers = [
            a._replace(how=How.ACCEPTED) if a.value == a.suggested else a
            for a in saving.with_suggestions(self.member, sentence, given)
        ]
        try:
            saving.confirm(member=self.member, sentence_id=sentence_id, answers=answers, **data)
        except ConflictError as error:
            return Response({"detail": str(error), "current": _in_full(self.member, sentence_id)}, 409)
        return self.get(request, project_id, sentence_id)


class NextInQueue(ProjectEndpoint):
    to_read = to_write = Role.ANNOTATOR

    @extend_schema(
        parameters=[OpenApiParameter("after", int)], responses={200: shapes.SentenceSerializer, 204: None}
    )
    def get(self, request: Request, project_id: int, queue: str) -> Response:
        """The next sentence of read, teach, sweep or audit, which is then kept for you. 204 if
        there is none.
        """
        if queue not in Queue.values:
            raise Http404
        taken = queues.take(member=self.member, queue=queue, after=as_id(request.query_params.get("after")))
        return (
            Response(_in_full(self.member, taken[0], queue == Queue.AUDIT)) if taken else Response(status=204)
        )


class Search(ProjectEndpoint):
    serializer_class = shapes.HitSerializer

    @extend_schema(parameters=[shapes.SearchSerializer], responses=shapes.HitSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.paged(
            SearchForm(self.project, request.query_params).concordance(), lambda hits: list(map(vars, hits))
        )


class Changes(ProjectEndpoint):
    serializer_class = shapes.ChangeSerializer

    @extend_schema(responses=shapes.ChangeSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.paged(self.project.changes.select_related("user").order_by("-pk"))


class Undo(ProjectEndpoint):
    to_write = Role.ANNOTATOR

    @extend_schema(request=None, responses=dict)
    def post(self, request: Request, project_id: int, change_id: int) -> Response:
        """`left` names what has changed since and was not undone."""
        undone = undo.undo(member=self.member, change=get_object_or_404(self.project.changes, pk=change_id))
        return Response({"change": undone.change.pk, "left": undone.left})


class TagText(ProjectEndpoint):
    to_write = Role.VIEWER

    @extend_schema(request=shapes.TextSerializer, responses=dict)
    def post(self, request: Request, project_id: int) -> Response:
        """Suggestions for a text, which is not stored."""
        data = self.parsed(shapes.TextSerializer)
        document = formats.read(
            data["text"].encode(), "text", ReadOptions("text", sentences=data["sentences"])
        )
        exporting.complete(self.project, document.sentences)
        names, marks = ["form", *document.column_names], set(map(confidence_column, LAYERS))
        rows = ([s.token(i) for i in range(len(s))] for s in document.sentences)
        return Response(
            {
                "sentences": [
                    [{n: float(t[n]) if n in marks else t[n] for n in names if n in t} for t in row]
                    for row in rows
                ]
            }
        )
