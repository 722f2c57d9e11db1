"""Import, export and jobs."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api import serializers as shapes
from annotator.api.base import ProjectEndpoint
from annotator.forms.projects import contents
from annotator.jobs import scheduling
from annotator.jobs.access import file_of, own_job, start_job
from annotator.models import Job, Role
from annotator.services import exporting, uploads
from annotator.services.importing import ImportChoices
from tagging.document import ReadOptions

STARTED = {201: shapes.JobSerializer, 202: shapes.JobSerializer}


def _started(job: Job) -> Response:
    """201 if it is done already, 202 if the worker has it, 400 if it has failed."""
    if job.state == Job.State.FAILED:
        return Response({"detail": job.error}, 400)
    return Response(shapes.JobSerializer(job).data, 202 if job.active else 201)


class Documents(ProjectEndpoint):
    serializer_class = shapes.DocumentSerializer

    @extend_schema(responses=shapes.DocumentSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        return self.paged(self.project.documents)

    @extend_schema(request=shapes.ImportSerializer, responses=STARTED)
    def post(self, request: Request, project_id: int) -> Response:
        """Import files or a text, all or nothing. The answer is a job."""
        data = self.parsed(shapes.ImportSerializer)
        files = [file for upload in data.pop("files", []) if (file := contents(upload))]
        files += [("text.txt", data.pop("text").encode())] if "text" in data else []
        if not files:
            raise ValidationError({"files": "Send files or a text."})
        revises = (
            get_object_or_404(self.project.documents, pk=data.pop("revises")).pk
            if "revises" in data
            else None
        )
        job = uploads.stash(member=self.member, files=files, title=data.pop("title"), revises=revises)
        choices = ImportChoices(data.pop("guesses"), data.pop("tag_map", {}))
        return _started(uploads.start_import(job=job, options=ReadOptions(**data), choices=choices))


class Exports(ProjectEndpoint):
    to_write = Role.VIEWER

    @extend_schema(request=shapes.ExportSerializer, responses=STARTED)
    def post(self, request: Request, project_id: int) -> Response:
        """The answer is a job. Once it is done, fetch its file."""
        return _started(exporting.start_export(member=self.member, **self.parsed(shapes.ExportSerializer)))


class Jobs(ProjectEndpoint):
    serializer_class, to_write = shapes.JobSerializer, Role.ANNOTATOR

    @extend_schema(operation_id="jobs_list", responses=shapes.JobSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """A lead sees all jobs, and others their own."""
        jobs = self.project.jobs.order_by("-pk")
        return self.paged(jobs if self.member.leads else jobs.filter(user=self.user))

    @extend_schema(request=shapes.NewJobSerializer, responses=STARTED)
    def post(self, request: Request, project_id: int) -> Response:
        return _started(start_job(self.member, **self.parsed(shapes.NewJobSerializer)))


class OneJob(ProjectEndpoint):
    serializer_class, to_write = shapes.JobSerializer, Role.VIEWER

    def get(self, request: Request, project_id: int, job_id: int) -> Response:
        return Response(self.get_serializer(own_job(self.member, job_id)).data)

    def delete(self, request: Request, project_id: int, job_id: int) -> Response:
        """Cancel it."""
        scheduling.cancel(own_job(self.member, job_id))
        return Response(status=204)


class JobFile(ProjectEndpoint):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, project_id: int, job_id: int) -> HttpResponseBase:
        return file_of(own_job(self.member, job_id))
