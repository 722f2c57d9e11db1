"""A real server: one annotator in Chromium, then twenty at once while the worker is busy."""

import http.client
import shutil
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from urllib.parse import urlencode

import numpy as np
from django.contrib.auth.models import User

from annotator.benchmarks.bench import MANAGE, Bench
from annotator.benchmarks.pages import client_of, confirmation, look_ahead, new_project, retrain
from annotator.jobs import scheduling
from annotator.models import Membership, Role
from annotator.services import uploads
from annotator.services.importing import ImportChoices
from tagging.document import ReadOptions

ANNOTATORS, PAUSE, ROUNDS, CONFIRMED = 20, 2.0, 15, 60
CSRF = "a" * 32
TIME_TO_PAINT = """() => { window.painted = new Promise((resolve) => {
  const once = { once: true, capture: true };
  addEventListener("keydown", ({ timeStamp }) => {
    const afterPaint = () => setTimeout(() => resolve(performance.now() - timeStamp));
    const sheet = document.getElementById("sheet");
    sheet.addEventListener("htmx:afterSwap", () => requestAnimationFrame(afterPaint), once);
  }, once);
}); }"""


def _session(user: User) -> str:
    return client_of(user).cookies["sessionid"].value


def _in_browser(url: str, path: str, session: str) -> list[float]:
    from playwright.sync_api import sync_playwright  # noqa: PLC0415 (only the tests require it)

    with sync_playwright() as playwright:
        page, times = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
        page.goto(url + path, timeout=120_000)
        for _ in range(CONFIRMED):
            page.wait_for_timeout(400)
            page.evaluate(TIME_TO_PAINT)
            page.keyboard.press("Enter")
            times.append(page.evaluate("window.painted"))
        return times


def _annotate(
    port: int, path: str, session: str, delay: float, gate: threading.Barrier
) -> list[tuple[float, float]]:
    """Milliseconds for each save, and until the next sentence has come. An error raises."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {
        "Cookie": f"sessionid={session}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
        "HX-Request": "true",
        "Content-Type": "application/x-www-form-urlencoded",
    }

    def fetch(path: str, data: dict[str, str] | None = None, status: int = 200) -> str:
        connection.request("POST" if data else "GET", path, urlencode(data) if data else None, headers)
        response = connection.getresponse()
        body = response.read().decode()
        assert response.status == (303 if data else status), body
        return response.headers["Location"] if data else body

    page, times = fetch(path), []
    gate.wait()
    first = time.perf_counter() + delay
    for number in range(ROUNDS):
        time.sleep(max(0, first + number * PAUSE - time.perf_counter()))
        start = time.perf_counter()
        following, saved = fetch(*confirmation(page)), time.perf_counter()
        page = fetch(following)
        times.append((1000 * (saved - start), 1000 * (time.perf_counter() - start)))
        fetch(look_ahead(page), status=204)
    return times


def run(bench: Bench) -> None:
    lead = new_project(bench, "Crowd", ("norm", "pos"))
    retrain(lead)
    project, path = lead.project, f"/projects/{lead.project.pk}/queues/read/"
    users = [User.objects.create(username=f"annotator{number}") for number in range(ANNOTATORS)]
    Membership.objects.bulk_create(
        Membership(project=project, user=user, role=Role.ANNOTATOR) for user in users
    )
    sessions, own = [_session(user) for user in users], _session(lead.user)
    upload = uploads.stash(member=lead, files=[("more.tsv", (bench.folder / "text.tsv").read_bytes())])
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with (
        subprocess.Popen([*MANAGE, "serve", "--port", str(port)], stdout=subprocess.PIPE) as server,
        ThreadPoolExecutor(ANNOTATORS) as pool,
    ):
        try:
            assert server.stdout and server.stdout.readline()
            if find_spec("playwright") and shutil.which("chromium"):
                times = pool.submit(_in_browser, f"http://127.0.0.1:{port}", path, own).result()
                bench.report(
                    "browser",
                    "Enter until the next sentence is painted, p95",
                    float(np.percentile(times, 95)),
                    "ms",
                )
            gate = threading.Barrier(ANNOTATORS + 1, timeout=120)
            crowd = [
                pool.submit(_annotate, port, path, session, PAUSE * i / ANNOTATORS, gate)
                for i, session in enumerate(sessions)
            ]
            gate.wait()
            scheduling.retrain(project, at_once=True)
            uploads.start_import(job=upload, options=ReadOptions(), choices=ImportChoices())
            save, both = np.percentile(
                [pair for annotator in crowd for pair in annotator.result()], 95, axis=0
            )
        finally:
            server.terminate()
    bench.report("server", "20 annotators, retrain and import: save, p95", float(save), "ms")
    bench.report(
        "server", "20 annotators, retrain and import: save and next sentence, p95", float(both), "ms"
    )
