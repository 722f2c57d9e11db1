"""Pages and the API, in server CPU time, on a project with a tenth of its tokens confirmed."""

import gc
import json
import re
import statistics
import time
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from annotator.benchmarks.bench import Bench, seconds
from annotator.jobs import running
from annotator.live.survey import corpus_of
from annotator.models import Change, How, Job, Membership
from annotator.services import bulk, exporting, projects
from annotator.services.importing import ImportChoices, import_documents
from annotator.services.recording import recording
from tagging import formats
from tagging.batch import Batch

SAVES, BULK_TOKENS, IMPORTED_GOLD = 60, 5000, 10_000
PAGES = {
    "project page": "",
    "concordance: a word in any spelling": "concordance/?q=und",
    "concordance: a sequence, sorted": "concordance/?q=tag:DD*+tag:ADJ*+tag:NA&order=left",
    "word list": "words/",
    "dashboard": "dashboard/",
    "history": "history/",
}


def new_project(bench: Bench, name: str, layers: tuple[str, ...]) -> Membership:
    call_command("migrate", verbosity=0)
    user = User.objects.get_or_create(username="lead")[0]
    member = projects.create_project(user=user, name=name, language="gmh", layers=list(layers), tagset="hits")
    file = bench.file("text.tsv", bench.partly_annotated(min(IMPORTED_GOLD, bench.size // 10), layers))
    import_documents(member=member, documents=[("Text", formats.read_file(file))], choices=ImportChoices())
    return member


def client_of(user: User) -> Client:
    client = Client(headers={"Host": "localhost"})
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def retrain(member: Membership) -> None:
    job = member.project.jobs.get_or_create(kind=Job.Kind.RETRAIN, state=Job.State.WAITING)[0]
    Job.objects.filter(pk=job.pk).update(due=timezone.now())
    running.run(job.pk)


def confirmation(page: str) -> tuple[str, dict[str, str]]:
    """The request with which the editor accepts all suggestions on a page."""
    url, revision, queue, data = (
        re.findall(pattern, page)[0]
        for pattern in (
            'data-url="(.*?)"',
            'data-revision="(.*?)"',
            'data-queue="(.*?)"',
            '"application/json">(.*?)</script>',
        )
    )
    offers = json.loads(data)["offers"].items()
    answers = [
        [
            int(key.split(":")[0]),
            key.split(":")[1],
            o["value"],
            "accepted",
            o["value"],
            o["confidence"],
            o["known"],
        ]
        for key, o in offers
    ]
    return f"{url}confirm/", {"revision": revision, "queue": queue, "answers": json.dumps(answers)}


def look_ahead(page: str) -> str:
    """What the editor fetches while the page is being read."""
    return confirmation(page)[0].replace("confirm/", "ahead/?queue=read")


def _confirm_a_tenth(bench: Bench, member: Membership) -> None:
    """Through the log, with the worker's suggestions, so that the dashboard has its full load."""
    corpus, tags = corpus_of(member.project), Batch(bench.text).gold("pos")
    for row in range(len(corpus.lengths) // 2, len(corpus.lengths) * 6 // 10):
        with recording(member.project, member.user, Change.Kind.SAVE, queue="read") as record:
            for at, token in enumerate(
                member.project.tokens.filter(sentence=int(corpus.sentences["id"][row])), corpus.starts[row]
            ):
                guess = corpus.words.words[corpus.tokens["pos_guess"][at]]
                record.set_gold(
                    token,
                    "pos",
                    tags[at],
                    How.ACCEPTED,
                    guess,
                    float(corpus.tokens["pos_conf"][at]),
                    bool(at % 5),
                )


def _editor(bench: Bench, client: Client, member: Membership, title: str) -> None:
    page, saves, pages = client.get(f"/projects/{member.project.pk}/queues/read/", follow=True).text, [], []
    for _ in range(SAVES):
        client.get(look_ahead(page))
        request, start = confirmation(page), time.thread_time()
        following = client.post(*request, headers={"HX-Request": "true"})["Location"]
        saved = time.thread_time()
        page = client.get(following, headers={"HX-Request": "true"}).text
        saves.append(saved - start)
        pages.append(time.thread_time() - saved)
    bench.report("page", f"save, {title}", 1000 * statistics.median(saves), "ms")
    bench.report("page", f"learn it and show the next, {title}", 1000 * statistics.median(pages), "ms")


def run(bench: Bench) -> None:
    member = new_project(bench, "Four layers", ("norm", "pos", "lemma", "morph"))
    project, client = member.project, client_of(member.user)
    bench.report("worker", "retrain four layers and survey all text", seconds(partial(retrain, member)), "s")
    gc.freeze()  # As `serve` does.
    _editor(bench, client, member, "four layers")
    _confirm_a_tenth(bench, member)
    sentences = iter(corpus_of(project).sentences["id"][::-1].tolist())

    def fetch(path: str) -> None:
        assert client.get(path.format(next(sentences))).status_code == 200, path

    def timed(interface: str, work: str, path: str) -> None:
        bench.report(interface, work, 1000 * seconds(partial(fetch, path), 15, time.thread_time), "ms")

    pages = PAGES | {
        "editor page": "sentences/{}/",
        "reading view": f"texts/{project.documents[0].pk}/",
        "sweep": "sweep/",
    }
    for work, path in pages.items():
        timed("page", work, f"/projects/{project.pk}/{path}")
    for work, path in {
        "sentence": "sentences/{}/",
        "search": "search/?q=und",
        "statistics": "statistics/",
    }.items():
        timed("API", work, f"/api/v1/projects/{project.pk}/{path}")
    seen: dict[int, Any] = dict.fromkeys(
        corpus_of(project).tokens["id"][:: -max(1, bench.size // 4 // BULK_TOKENS)][:BULK_TOKENS].tolist(), ""
    )
    bench.report(
        "service",
        "bulk edit of 5,000 tokens",
        seconds(partial(bulk.correct, member=member, layer="pos", value="NA", seen=seen)),
        "s",
    )


def transfer(bench: Bench) -> None:
    call_command("migrate", verbosity=0)
    member = projects.create_project(
        user=User.objects.create(username="lead"),
        name="Files",
        language="",
        layers=["norm", "pos"],
        tagset="hits",
    )
    file = bench.file("text.tsv", bench.annotated(bench.size, ("norm", "pos")))
    del bench.text
    taken = seconds(
        lambda: import_documents(
            member=member, documents=[("Text", formats.read_file(file))], choices=ImportChoices()
        )
    )
    bench.report("service", "import TSV", taken, "s")
    bench.report(
        "service", "export TSV", seconds(partial(exporting.export, project=member.project, format="tsv")), "s"
    )
