"""Fifty projects on one server: how the memory of a web process grows as each is used in turn."""

from annotator import media
from annotator.benchmarks.bench import Bench
from annotator.benchmarks.pages import client_of, confirmation, new_project, retrain
from annotator.benchmarks.processes import peak_megabytes

COUNTS = (10, 30, 50)
MAX_TOKENS, SAVES = 10_000, 5


def run(bench: Bench) -> None:
    if bench.size > MAX_TOKENS:  # Fifty imports of more would take too long.
        return
    layers = ("norm", "pos", "lemma", "morph")
    retrain(first := new_project(bench, "First", layers))
    version, client = first.project.versions.get(), client_of(first.user)
    for number in range(1, max(COUNTS) + 1):
        project = new_project(bench, f"Project {number}", layers).project
        # They all have the same text, so one training serves them all.
        media.store(project, version.file, media.path(first.project, version.file).read_bytes())
        project.versions.create(
            generation=project.generation,
            method=version.method,
            change_id=0,
            gold_tokens=0,
            file=version.file,
        )
        page = client.get(f"/projects/{project.pk}/queues/read/", follow=True).text
        for _ in range(SAVES):
            page = client.post(*confirmation(page), follow=True).text
        assert client.get(f"/projects/{project.pk}/dashboard/").status_code == 200
        if number in COUNTS and (peak := peak_megabytes()):
            bench.report("server", f"peak memory after {number} projects", peak, "MB")
