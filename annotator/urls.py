"""Every address. tests/annotator/test_access.py has a rule for each."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter
from django.views.i18n import set_language

from annotator.views import (
    accounts,
    bulk,
    concordance,
    dashboard,
    documents,
    editor,
    health,
    history,
    imports,
    jobs,
    mistakes,
    notes,
    projects,
    review,
    sweep,
    tags,
    team,
    tokens,
    versions,
)


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"


register_converter(IdConverter, "id")

in_project = [
    path("", projects.overview, name="project"),
    path("settings/", projects.settings, name="settings"),
    path("delete/", projects.delete, name="delete-project"),
    path("import/", imports.upload, name="upload"),
    path("import/<id:job_id>/", imports.preview, name="preview"),
    path("export/", jobs.export, name="export"),
    path("jobs/start/<slug:kind>/", jobs.start, name="start-job"),
    path("jobs/<id:job_id>/", jobs.watch, name="job"),
    path("jobs/<id:job_id>/progress/", jobs.progress, name="job-progress"),
    path("jobs/<id:job_id>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<id:job_id>/file/", jobs.fetch, name="job-file"),
    path("sweep/", sweep.sweep, name="sweep"),
    path("queues/<slug:queue>/", editor.next_in_queue, name="queue"),
    path("sentences/<id:sentence_id>/", editor.show, name="sentence"),
    path("sentences/<id:sentence_id>/confirm/", editor.confirm, name="confirm"),
    path("sentences/<id:sentence_id>/ahead/", editor.look_ahead, name="ahead"),
    path("sentences/<id:sentence_id>/refresh/", editor.refresh, name="refresh"),
    path("sentences/<id:sentence_id>/text/", editor.edit_text, name="edit-text"),
    path("sentences/<id:sentence_id>/skip/", editor.skip, name="skip"),
    path("sentences/<id:sentence_id>/settle/", review.settle, name="settle"),
    path("undo/", editor.undo_last, name="undo-last"),
    path("status/", editor.status, name="status"),
    path("aids/", tokens.aids, name="aids"),
    path("tokens/<id:token_id>/", tokens.panel, name="token"),
    path("tokens/<id:token_id>/comment/", tokens.comment, name="comment"),
    path("tokens/<id:token_id>/dismiss/", mistakes.dismiss, name="dismiss"),
    path("review/", review.next_dispute, name="review"),
    path("texts/<id:document_id>/", documents.read, name="document"),
    path("texts/<id:document_id>/rename/", documents.rename, name="rename-document"),
    path("texts/<id:document_id>/remove/", documents.remove, name="remove-document"),
    path("concordance/", concordance.search, name="concordance"),
    path("concordance/download/", concordance.download_hits, name="download-hits"),
    path("words/", concordance.words, name="words"),
    path("bulk/preview/", bulk.preview, name="bulk-preview"),
    path("bulk/", bulk.apply, name="bulk"),
    path("mistakes/", mistakes.mistakes, name="mistakes"),
    path("history/", history.history, name="history"),
    path("history/<id:change_id>/undo/", history.undo_change, name="undo"),
    path("notes/", notes.open_notes, name="notes"),
    path("notes/<id:note_id>/close/", notes.close, name="close-note"),
    path("tagset/", tags.tagset, name="tagset"),
    path("tagset/<id:tag_id>/", tags.change, name="tag"),
    path("tagset/import/", tags.import_tags, name="import-tags"),
    path("tagset/guidelines/", tags.guidelines, name="guidelines"),
    path("team/", team.members, name="team"),
    path("team/invite/", team.invite, name="invite"),
    path("team/invitations/<id:invitation_id>/withdraw/", team.withdraw, name="withdraw"),
    path("team/members/<id:member_id>/", team.change_member, name="member"),
    path("team/assign/", team.assign, name="assign"),
    path("team/assignments/<id:assignment_id>/remove/", team.unassign, name="unassign"),
    path("team/double/", team.double_share, name="double-share"),
    path("models/", versions.versions, name="models"),
    path("models/pin/", versions.pin, name="pin"),
    path("dashboard/", dashboard.dashboard, name="dashboard"),
    path("dashboard/<slug:name>.<slug:suffix>", dashboard.chart, name="chart"),
    path("report/", dashboard.report, name="report"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("login/", accounts.login, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<slug:secret>/", accounts.join, name="join"),
    path("account/", accounts.account, name="account"),
    path("account/tokens/", accounts.create_token, name="create-token"),
    path("account/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("i18n/", login_not_required(set_language), name="set-language"),
    path("health/", health.health, name="health"),
    path("projects/new/", projects.create, name="new-project"),
    path("projects/demo/", projects.demo, name="demo"),
    path("projects/archive/", projects.from_archive, name="from-archive"),
    path("projects/<id:project_id>/", include(in_project)),
    path("api/", include("annotator.api.urls")),
]
