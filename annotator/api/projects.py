"""Projects, tagsets, models and statistics."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import serializers as shapes
from annotator.api.base import Endpoint, ProjectEndpoint
from annotator.forms.filters import FilterForm
from annotator.models import Project, Tag
from annotator.services import projects, tags
from annotator.services.answers import cleaned


class Projects(Endpoint):
    serializer_class = shapes.ProjectSerializer

    @extend_schema(operation_id="projects_list", responses=shapes.ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(Project.objects.filter(memberships__user=self.user).order_by("pk"))

    @extend_schema(request=shapes.NewProjectSerializer, responses={201: shapes.ProjectSerializer})
    def post(self, request: Request) -> Response:
        member = projects.create_project(user=self.user, **self.parsed(shapes.NewProjectSerializer))
        return Response(self.get_serializer(member.project).data, 201)


class OneProject(ProjectEndpoint):
    serializer_class = shapes.ProjectSerializer

    def get(self, request: Request, project_id: int) -> Response:
        return Response(self.get_serializer(self.project).data)

    def patch(self, request: Request, project_id: int) -> Response:
        projects.update_project(project=self.project, **self.parsed(shapes.ProjectSerializer, partial=True))
        return self.get(request, project_id)


class Tags(ProjectEndpoint):
    serializer_class = shapes.TagSerializer

    @extend_schema(responses=shapes.TagSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.paged(self.project.tags)

    @extend_schema(request=shapes.NewTagSerializer, responses={201: shapes.TagSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        data = self.parsed(shapes.NewTagSerializer)
        tags.add_tags(member=self.member, definitions={data["name"]: data["definition"]})
        return Response(self.get_serializer(self.project.tags.get(name=cleaned(data["name"]))).data, 201)


class OneTag(ProjectEndpoint):
    serializer_class = shapes.TagSerializer

    @extend_schema(request=shapes.TagChangeSerializer)
    def patch(self, request: Request, project_id: int, tag_id: int) -> Response:
        """Rename, retire or describe a tag. The name of another tag merges it into that one."""
        tag = get_object_or_404(self.project.tags, pk=tag_id)
        now: dict[str, Any] = {
            "name": tag.name,
            "definition": tag.definition,
            "guideline": tag.guideline,
            "retired": tag.state == Tag.State.RETIRED,
        }
        wanted = now | self.parsed(shapes.TagChangeSerializer, partial=True)
        tags.change_tag(member=self.member, tag_id=tag.pk, **wanted)
        return Response(self.get_serializer(self.project.tags.get(name=cleaned(wanted["name"]))).data)


class Versions(ProjectEndpoint):
    serializer_class = shapes.VersionSerializer

    @extend_schema(responses=shapes.VersionSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.paged(self.project.versions.order_by("-pk"))

    @extend_schema(request=shapes.PinSerializer, responses={204: None})
    def put(self, request: Request, project_id: int) -> Response:
        """Pin a version, or with null follow the newest again."""
        wanted = self.parsed(shapes.PinSerializer)["version"]
        projects.pin_model(
            project=self.project,
            version=get_object_or_404(self.project.versions, pk=wanted) if wanted else None,
        )
        return Response(status=204)


class Statistics(ProjectEndpoint):
    @extend_schema(
        parameters=[
            OpenApiParameter("layer"),
            OpenApiParameter("document", int),
            OpenApiParameter("person", int),
        ],
        responses=dict,
    )
    def get(self, request: Request, project_id: int) -> Response:
        """The dashboard's figures."""
        return Response(FilterForm(self.project, request.query_params).statistics().as_data())
