"""Walks every address with every kind of visitor."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from annotator.models import Role
from annotator.services import accounts, documents, exporting, notes, projects, team, uploads
from tests.annotator.actions import add_text, save, sentence

PUBLIC, USER = -1, 0
VIEWER, ANNOTATOR, REVIEWER, LEAD = Role
# The least role that may read, and that may write.
RULES = (
    dict.fromkeys(["login", "health", "set-language", "api-schema", "api-docs"], (PUBLIC, PUBLIC))
    | dict.fromkeys(
        [
            "home",
            "logout",
            "account",
            "create-token",
            "revoke-token",
            "new-project",
            "demo",
            "from-archive",
            "api-projects",
        ],
        (USER, USER),
    )
    | dict.fromkeys(
        [
            "project",
            "export",
            "job",
            "job-progress",
            "cancel-job",
            "job-file",
            "sentence",
            "status",
            "aids",
            "token",
            "document",
            "concordance",
            "download-hits",
            "words",
            "mistakes",
            "history",
            "notes",
            "models",
            "dashboard",
            "chart",
            "report",
            "api-exports",
            "api-job",
            "api-tag-text",
        ],
        (VIEWER, VIEWER),
    )
    | dict.fromkeys(
        [
            "sweep",
            "ahead",
            "queue",
            "confirm",
            "refresh",
            "edit-text",
            "skip",
            "undo-last",
            "comment",
            "dismiss",
            "bulk-preview",
            "bulk",
            "undo",
            "close-note",
            "start-job",
            "api-queue",
        ],
        (ANNOTATOR, ANNOTATOR),
    )
    | dict.fromkeys(["api-sentence", "api-jobs", "api-undo"], (VIEWER, ANNOTATOR))
    | dict.fromkeys(["review", "settle"], (REVIEWER, REVIEWER))
    | dict.fromkeys(
        [
            "tagset",
            "api-project",
            "api-tags",
            "api-tag",
            "api-models",
            "api-statistics",
            "api-documents",
            "api-job-file",
            "api-sentences",
            "api-search",
            "api-changes",
        ],
        (VIEWER, LEAD),
    )
    | dict.fromkeys(
        [
            "settings",
            "delete-project",
            "upload",
            "preview",
            "rename-document",
            "remove-document",
            "tag",
            "import-tags",
            "guidelines",
            "team",
            "invite",
            "withdraw",
            "member",
            "assign",
            "unassign",
            "double-share",
            "pin",
        ],
        (LEAD, LEAD),
    )
)


def routes(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield entry.name, re.findall(r":(\w+)>", prefix + str(entry.pattern))


@pytest.mark.parametrize("level", [PUBLIC, USER, *Role])
def test_every_address_admits_exactly_the_roles_of_its_rule(level, lead, project, join, client_of):
    document = add_text(lead, "Ein Satz. Noch einer.")
    member = join(level) if level > USER else lead
    outsider = projects.create_project(
        user=User.objects.create_user("outsider"), name="Other", language="", layers=["pos"], tagset=""
    )
    visitor = member.user if level > USER else outsider.user if level == USER else None
    token = sentence(lead).tokens.first()
    notes.comment(member=lead, token=token, text="?")
    accounts.invite(lead=lead, role=VIEWER)
    team.assign(document=document, user=lead.user)
    ids = {
        "project_id": project.pk,
        "sentence_id": token.sentence_id,
        "token_id": token.pk,
        "document_id": document.pk,
        "change_id": save(member if member.annotates else lead, pos="ART NN $.").pk,
        "note_id": project.notes.get().pk,
        "job_id": exporting.start_export(member=member, format="tsv").pk,
        "tag_id": project.tags[0].pk,
        "member_id": lead.pk,
        "invitation_id": project.invitations.get().pk,
        "assignment_id": document.assignments.get().pk,
        "queue": "read",
        "kind": "mistakes",
        "name": "progress",
        "suffix": "svg",
        "secret": "wrong",
    }
    draft = uploads.stash(member=lead, files=[("a.txt", b"Text")])
    for name, parameters in routes(get_resolver().url_patterns):
        path = reverse(
            name,
            kwargs={
                key: draft.pk if (name, key) == ("preview", "job_id") else ids[key] for key in parameters
            },
        )
        for method in "GET", "POST", *(["PUT", "PATCH", "DELETE"] if name.startswith("api-") else []):
            with transaction.atomic():
                response = client_of(visitor).generic(method, path)
                transaction.set_rollback(True)
            status, where = response.status_code, f"{method} {path}"
            if name == "join":
                assert status == 404
            elif status == 405:
                assert visitor or RULES[name][0] == PUBLIC, where
            elif level >= RULES[name][method != "GET"]:
                assert status in (200, 201, 202, 204, 302, 303, 400), where
                assert "/login/?" not in response.get("Location", ""), where
            elif level == PUBLIC:
                assert status == 401 or response["Location"].startswith("/login/?"), where
            else:
                assert status == (404 if level == USER else 403), where


def test_ids_of_another_project_are_not_reachable_through_ones_own(lead, client_of):
    document = add_text(lead, "Geheim bleibt geheim.")
    other = projects.create_project(
        user=User.objects.create_user("other"), name="Other", language="", layers=["pos"], tagset="stts"
    )
    client, row, base = client_of(other.user), sentence(lead), f"/projects/{other.project.pk}"
    for path in f"sentences/{row.pk}/", f"tokens/{row.tokens.first().pk}/", f"texts/{document.pk}/":
        assert client.get(f"{base}/{path}").status_code == 404
    client.post(f"{base}/bulk/", {"layer": "pos", "value": "NN", "seen": f'[[{row.tokens.first().pk}, ""]]'})
    assert not lead.project.tokens.filter(pos="NN").exists()


def test_post_without_the_csrf_token_is_refused(client, project):
    assert (
        client.post(
            f"/projects/{project.pk}/delete/", {"name": "Test"}, headers={"X-CSRFToken": ""}
        ).status_code
        == 403
    )


def test_login_is_rate_limited(client_of):
    User.objects.create_user("ada", password="the right password")
    client = client_of()
    for _ in range(10):
        client.post("/login/", {"username": "ada", "password": "wrong"})
    assert client.post("/login/", {"username": "ada", "password": "the right password"}).status_code == 429


def test_users_text_stays_text_on_every_page(lead, project, client):
    evil = "<script>x</script>"
    projects.update_project(project=project, name=evil, guidelines=evil, credits=evil)
    document = add_text(lead, f"form\tpos\t{evil}\n{evil}\t{evil}\t{evil}\n\n{evil}\t_\t_\n")
    save(lead, 1, pos="NN", norm=evil)
    token = sentence(lead, 1).tokens.get()
    notes.comment(member=lead, token=token, text=evil)
    documents.rename_document(document=document, title=evil)
    pages = [
        "",
        "concordance/?q=*",
        "words/?layer=norm",
        "history/",
        "notes/",
        "dashboard/",
        "report/",
        "tagset/",
        "team/",
        "export/",
    ]
    for page in [
        *pages,
        f"sentences/{token.sentence_id}/",
        f"tokens/{token.pk}/",
        f"texts/{document.pk}/",
        "dashboard/confusions.svg",
    ]:
        response = client.get(f"/projects/{project.pk}/{page}")
        assert b"&lt;script&gt;" in (body := response.getvalue()), page
        assert b"<script>" not in body, page
        assert "unsafe" not in response["Content-Security-Policy"]
