"""The API's addresses, below /api/."""

from csp.decorators import csp_update
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from annotator.api import files, projects, sentences

in_project = [
    path("", projects.OneProject.as_view(), name="api-project"),
    path("tags/", projects.Tags.as_view(), name="api-tags"),
    path("tags/<id:tag_id>/", projects.OneTag.as_view(), name="api-tag"),
    path("models/", projects.Versions.as_view(), name="api-models"),
    path("statistics/", projects.Statistics.as_view(), name="api-statistics"),
    path("documents/", files.Documents.as_view(), name="api-documents"),
    path("exports/", files.Exports.as_view(), name="api-exports"),
    path("jobs/", files.Jobs.as_view(), name="api-jobs"),
    path("jobs/<id:job_id>/", files.OneJob.as_view(), name="api-job"),
    path("jobs/<id:job_id>/file/", files.JobFile.as_view(), name="api-job-file"),
    path("sentences/", sentences.Sentences.as_view(), name="api-sentences"),
    path("sentences/<id:sentence_id>/", sentences.OneSentence.as_view(), name="api-sentence"),
    path("queues/<slug:queue>/", sentences.NextInQueue.as_view(), name="api-queue"),
    path("search/", sentences.Search.as_view(), name="api-search"),
    path("changes/", sentences.Changes.as_view(), name="api-changes"),
    path("changes/<id:change_id>/undo/", sentences.Undo.as_view(), name="api-undo"),
    path("tag/", sentences.TagText.as_view(), name="api-tag-text"),
]
# Swagger's page has a style sheet inline. Its script is a file of its own.
docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", docs, name="api-docs"),
    path("v1/projects/", projects.Projects.as_view(), name="api-projects"),
    path("v1/projects/<id:project_id>/", include(in_project)),
]
