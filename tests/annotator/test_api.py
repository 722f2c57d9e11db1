import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from rest_framework.test import APIClient
from rest_framework.throttling import UserRateThrottle

from annotator.models import ApiToken
from annotator.services import accounts
from tests import texts
from tests.annotator.actions import add_text, work


@pytest.fixture
def api(lead):
    return APIClient(headers={"Authorization": f"Bearer {accounts.create_token(user=lead.user, name='t')}"})


@pytest.fixture
def base(project):
    return f"/api/v1/projects/{project.pk}/"


def test_token_is_stored_hashed_and_can_be_revoked(api, lead, base):
    secret = accounts.create_token(user=lead.user, name="another")
    assert secret not in str(list(ApiToken.objects.values()))
    assert api.get(base).status_code == 200
    accounts.revoke_token(user=lead.user, token_id=ApiToken.objects.get(name="t").pk)
    assert api.get(base).status_code == 401


def test_requests_are_throttled(api, base, monkeypatch):
    monkeypatch.setattr(UserRateThrottle, "THROTTLE_RATES", {"user": "2/min"})
    assert [api.get(base).status_code for _ in range(3)] == [200, 200, 429]


def test_stale_save_gets_the_current_sentence(api, lead, base):
    add_text(lead, "Wort")
    sentence = api.get(f"{base}queues/read/").json()
    saves = [
        {"revision": 0, "tokens": [{"id": sentence["tokens"][0]["id"], "pos": tag}]} for tag in ("NN", "NE")
    ]
    first, second = (api.put(f"{base}sentences/{sentence['id']}/", data, format="json") for data in saves)
    assert (first.json()["revision"], second.status_code, second.json()["current"]["tokens"][0]["pos"]) == (
        1,
        409,
        "NN",
    )


def test_upload_paging_search_statistics_and_tagging(api, base, project):
    file = SimpleUploadedFile("a.tsv", texts.tsv(60, ["norm", "pos"]).encode())
    assert api.post(f"{base}documents/", {"files": [file]}).status_code == 201
    work(project)
    assert len(api.get(f"{base}sentences/?page=2").json()["results"]) == 10
    assert api.get(f"{base}search/?q=tag:$.").json()["count"] == 60
    assert api.get(f"{base}statistics/").json()["progress"]["open"] == 0
    assert api.get(f"{base}models/").json()["results"][0]["scores"]["pos"] > 0.9
    token = api.post(f"{base}tag/", {"text": "eyn hvnd lacht."}, format="json").json()["sentences"][0][1]
    assert (token["norm"], token["pos"], token["pos_conf"] > 0.5) == ("hund", "NN", True)


def test_bad_file_is_named_with_its_line(api, base):
    response = api.post(f"{base}documents/", {"files": [SimpleUploadedFile("a.conllu", b"# c\n1\tx\n")]})
    assert (response.status_code, response.json()["detail"][:16]) == (400, "a.conllu: line 2")


def test_schema_is_valid_and_no_migration_is_missing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
    assert "/api/v1/projects/{project_id}/search/" in (tmp_path / "schema.yml").read_text()
