"""A real installation in its own processes, and a client for it."""

import http.cookiejar
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg

ROOT = Path(__file__).parent.parent
PASSWORD = "a long enough password"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def new_database():
    """On PostgreSQL if the tests run on it."""
    if not (url := os.environ.get("DATABASE_URL")):
        return ""
    name = f"glossator_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url.rpartition('/')[0]}/{name}"


class Installation:
    def __init__(self, folder, database=None):
        self.folder, self.processes = Path(folder), []
        self.folder.mkdir(exist_ok=True)
        self.environment = os.environ | {
            "GLOSSATOR_DATA": str(folder),
            "GLOSSATOR_TEST_SERVER": "1",
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "DATABASE_URL": new_database() if database is None else database,
        }

    def run(self, *arguments):
        return subprocess.run(
            [sys.executable, ROOT / "manage.py", *arguments],
            env=self.environment,
            capture_output=True,
            text=True,
        )

    def start(self, *arguments, **options):
        process = subprocess.Popen(
            [sys.executable, ROOT / "manage.py", *arguments],
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        )
        self.processes.append(process)
        return process

    def serve(self, *arguments, **options):
        port = free_port()
        process = self.start("serve", "--port", str(port), *arguments, **options)
        assert "is running" in process.stdout.readline()
        process.url = f"http://127.0.0.1:{port}"
        return process

    def first_account(self, server):
        client = Client(server.url)
        client.join(re.search(r"/join/\S+", server.stdout.readline())[0], "lead")
        return client

    def stop(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


class Client:
    def __init__(self, url):
        self.url, self.token, self.cookies = url, "", http.cookiejar.CookieJar()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )

    def get(self, path):
        return self.opener.open(self.url + path).read().decode()

    def post(self, path, **fields):
        fields["csrfmiddlewaretoken"] = next(c.value for c in self.cookies if c.name == "csrftoken")
        return self.opener.open(self.url + path, urllib.parse.urlencode(fields).encode()).read().decode()

    def secret(self, path, **fields):
        return re.search(r'class="secret" readonly value="([^"]+)"', self.post(path, **fields))[1]

    def join(self, path, name):
        self.get(path)
        self.post(path, username=name, password1=PASSWORD, password2=PASSWORD)
        self.name, self.token = name, self.secret("/account/tokens/", name="tests")

    def invite(self, project, role):
        colleague = Client(self.url)
        colleague.join(
            self.secret(f"/projects/{project}/team/invite/", role=role).removeprefix(self.url),
            f"person{uuid.uuid4().hex[:5]}",
        )
        return colleague

    def api(self, method, path, **data):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{self.url}/api/v1/projects/{path}",
            json.dumps(data).encode() if data else None,
            headers,
            method=method,
        )
        response = self.opener.open(request)
        body = response.read()
        return (
            json.loads(body) if response.headers.get("Content-Type") == "application/json" else body.decode()
        )

    def project(self, text, layers=("norm", "pos"), language="", tagset="stts", name="Test", **options):
        project = self.api("POST", "", name=name, layers=layers, language=language, tagset=tagset)["id"]
        if text:
            self.api(
                "POST",
                f"{project}/documents/",
                text=text,
                title="Text",
                format="tsv" if text.startswith("form") else "text",
                **options,
            )
        return project

    def finished(self, project, job):
        def ended():
            state = self.api("GET", f"{project}/jobs/{job['id']}/")
            return state if state["state"] not in ("waiting", "running") else None

        return wait_for(ended)

    def trained(self, project):
        wait_for(
            lambda: (
                not any(
                    job["kind"] == "retrain" and job["state"] in ("waiting", "running")
                    for job in self.api("GET", f"{project}/jobs/")["results"]
                )
            )
        )

    def export(self, project, **options):
        job = self.finished(project, self.api("POST", f"{project}/exports/", **{"format": "tsv"} | options))
        return self.api("GET", f"{project}/jobs/{job['id']}/file/")
