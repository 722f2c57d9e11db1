"""Real processes, killed at bad moments."""

import http.client
import json
import os
import resource
import threading
import urllib.error
from contextlib import suppress

import pytest

from tests import texts
from tests.server import wait_for


def confirm_next(client, project, tag="NN"):
    sentence = client.api("GET", f"{project}/queues/read/")
    tokens = [{"id": token["id"], "pos": tag} for token in sentence["tokens"]]
    return client.api(
        "PUT", f"{project}/sentences/{sentence['id']}/", revision=sentence["revision"], tokens=tokens
    )["id"]


def tagged(client, project):
    sentences = client.api("GET", f"{project}/sentences/?page_size=500")["results"]
    assert all(len({token["pos"] for token in s["tokens"]}) == 1 for s in sentences), "half a save"
    return {s["id"] for s in sentences if s["tokens"][0]["pos"]}


def test_no_acknowledged_save_is_lost_when_the_server_is_killed(installation):
    server = installation.serve("--no-worker")
    lead, saved = installation.first_account(server), []
    project = lead.project(texts.tsv(400, []), layers=["pos"])

    def annotate():
        with suppress(OSError, http.client.HTTPException):
            while True:
                saved.append(confirm_next(lead, project))

    (thread := threading.Thread(target=annotate)).start()
    wait_for(lambda: len(saved) >= 15)
    server.kill()
    thread.join()
    lead.url = installation.serve("--no-worker").url
    assert tagged(lead, project) >= set(saved)


def test_jobs_resume_after_the_worker_is_killed_in_import_training_and_export(installation):
    lead = installation.first_account(installation.serve("--no-worker"))
    project = lead.project(texts.tsv(200, ["pos"]), layers=["pos"])

    def interrupt(kind, meanwhile=lambda: None):
        def running():
            return next(
                (
                    j
                    for j in lead.api("GET", f"{project}/jobs/")["results"]
                    if (j["kind"], j["state"]) == (kind, "running")
                ),
                None,
            )

        worker = installation.start("worker")
        job = wait_for(lambda: (job := running()) and (kind != "import" or job["progress"]) and job)
        worker.kill()
        worker.wait()
        assert running()
        meanwhile()
        worker = installation.start("worker")
        assert lead.finished(project, job)["state"] == "done"
        lead.trained(project)
        worker.kill()
        return job

    def nothing_is_half_there():
        assert lead.api("GET", f"{project}/sentences/")["count"] == 200

    interrupt("retrain")
    lead.api("POST", f"{project}/documents/", text=texts.tsv(40_000, []), format="tsv")
    interrupt("import", nothing_is_half_there)
    assert lead.api("GET", f"{project}/sentences/")["count"] == 40_200
    lead.api("POST", f"{project}/exports/", format="tsv", completed=True)
    assert lead.api("GET", f"{project}/jobs/{interrupt('export')['id']}/file/").count("\n.\t$.") == 40_200


@pytest.mark.skipif(
    bool(os.environ.get("DATABASE_URL")), reason="the limit does not reach PostgreSQL's files"
)
def test_full_disk_refuses_work_clearly_and_loses_nothing(installation):
    server = installation.serve("--no-worker")
    lead = installation.first_account(server)
    project = lead.project(texts.tsv(400, []), layers=["pos"])
    saved = [confirm_next(lead, project)]
    room = (installation.folder / "glossator.sqlite3-wal").stat().st_size + 200_000
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    with pytest.raises(urllib.error.HTTPError) as refusal:
        while True:
            saved.append(confirm_next(lead, project))
    assert (refusal.value.code, "disk is full" in refusal.value.read().decode()) == (503, True)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    saved.append(confirm_next(lead, project))
    assert tagged(lead, project) == set(saved)


def test_two_web_processes_give_the_same_suggestions_after_each_others_saves(installation):
    one = installation.serve()
    lead, other = installation.first_account(one), installation.serve("--no-worker")
    project = lead.project(texts.tsv(30, []))
    sentences = lead.api("GET", f"{project}/sentences/")["results"]
    for number, (stored, gold) in enumerate(zip(sentences, texts.sentences(8), strict=False)):
        lead.url = (one, other)[number % 2].url
        tokens = [
            {"id": t["id"], "norm": n, "pos": p}
            for t, n, p in zip(stored["tokens"], gold.gold("norm"), gold.gold("pos"), strict=True)
        ]
        lead.api("PUT", f"{project}/sentences/{stored['id']}/", revision=0, tokens=tokens)
    lead.trained(project)
    views = []
    for server in one, other:
        lead.url = server.url
        views.append(lead.api("GET", f"{project}/sentences/{sentences[-1]['id']}/"))
    assert views[0] == views[1]
    assert views[0]["tokens"][0]["suggestions"]["pos"][0][0] == "ART"


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_stopping_the_server_stops_its_worker(installation, stop):
    server = installation.serve()
    lead = installation.first_account(server)
    wait_for(lambda: json.loads(lead.get("/health/")) == {"database": "ok", "worker": "running"})
    getattr(server, stop)()
    assert server.communicate(timeout=30)[0] == ""  # The pipe ends only when both have.
