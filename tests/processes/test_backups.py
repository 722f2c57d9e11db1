import gzip
import os
import re
import sqlite3
import subprocess
import sys

import pytest

from tests import texts
from tests.server import PASSWORD, ROOT, Client

STORED = ROOT / "tests" / "stored"


def test_backup_of_a_running_sqlite_installation_is_restored(install, tmp_path):
    """On PostgreSQL, this is the move from one to the other."""
    old, new, file = install(database=""), install(), tmp_path / "backup.zip"
    lead = old.first_account(old.serve("--no-worker"))
    project = lead.project(text := texts.tsv(20, ["norm", "pos"]))
    assert old.run("backup", file).returncode == 0
    assert "already has data" in old.run("restore", file).stderr
    assert new.run("restore", file).returncode == 0
    lead.url = new.serve("--no-worker").url
    assert lead.export(project) == text
    assert lead.project("Neu.") > project
    assert new.run("backup", file).returncode == 0


def test_migration_makes_a_backup_and_a_newer_database_is_refused(install):
    installation = install(database="")
    installation.run("migrate", "annotator")
    assert "backup" in installation.run("migrate").stdout
    assert len(list((installation.folder / "backups").glob("*.zip"))) == 1
    with sqlite3.connect(installation.folder / "glossator.sqlite3") as database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('annotator', "
            "'9999_future', '2030-01-01')"
        )
    refusal = installation.run("serve", "--port", "0")
    assert (refusal.returncode, "newer version" in refusal.stderr) == (1, True)


@pytest.mark.parametrize("file", sorted(STORED.glob("*.sql.gz")), ids=lambda file: file.name)
def test_databases_of_every_released_version_open(install, file):
    installation = install(database="")
    with sqlite3.connect(installation.folder / "glossator.sqlite3") as database:
        database.executescript(gzip.decompress(file.read_bytes()).decode())
    lead = Client(installation.serve("--no-worker").url)
    lead.get("/login/")
    lead.post("/login/", username="lead", password=PASSWORD)
    lead.token = lead.secret("/account/tokens/", name="tests")
    assert lead.export(1) == file.with_suffix("").with_suffix(".tsv").read_text()


def test_deployment_behind_https_passes_djangos_checks(install):
    installation = install(database="")
    installation.environment["GLOSSATOR_URL"] = "https://glossator.example"
    installation.environment["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    del installation.environment["DJANGO_ALLOW_ASYNC_UNSAFE"]
    assert installation.run("check", "--deploy", "--fail-level", "WARNING").returncode == 0


def test_api_example_in_the_docs_runs(installation):
    lead = installation.first_account(installation.serve())
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text())[1]
    environment = os.environ | {
        "GLOSSATOR_URL": lead.url,
        "GLOSSATOR_TOKEN": lead.token,
        "no_proxy": "127.0.0.1",
    }
    result = subprocess.run(
        [sys.executable, "-c", example], env=environment, capture_output=True, text=True, check=True
    )
    assert "vnd\tund\t_\tKON\t_" in result.stdout
