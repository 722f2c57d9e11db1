import numpy as np
import pytest

from annotator.jobs import challenging, running
from annotator.live.model import current_version
from annotator.models import Job
from tests import texts
from tests.annotator.actions import add_text, exported, save, suggested, work


@pytest.fixture(autouse=True)
def _gold(lead):
    add_text(lead, texts.tsv(100, ["pos"]))
    add_text(lead, "der hvnd lacht.")


def test_only_a_clearly_better_challenger_takes_over_and_writes_no_gold(lead, project, monkeypatch):
    errors = {"default": 20, "default+self": 2, "default+tri": 18}

    def trial(task, method, gold, held_out, raw):
        assert not {id(s) for s in gold} & {id(s) for s in held_out}
        return np.arange(100) >= errors.get(method, 25)

    monkeypatch.setattr(challenging, "_trial", trial)
    before = exported(project)
    assert work(project, Job.Kind.CHALLENGE).result == {"winner": "default+self"}
    assert project.versions.get(method="default+tri").verdict == "rejected"
    work(project)
    assert current_version(project).method == "default+self"
    assert suggested(lead, 100, "pos") == ["ART", "NN", "VVFIN", "$."]
    assert exported(project) == before


@pytest.mark.parametrize(("interruption", "state"), [("save", "waiting"), ("cancel", "cancelled")])
def test_challenge_yields_to_annotators_and_can_be_cancelled(lead, project, monkeypatch, interruption, state):
    def trial(task, *rest):
        save(lead, 100, pos="ART NN VVFIN $.") if interruption == "save" else task.row.update(
            state="cancelled"
        )
        task.progress()

    monkeypatch.setattr(running, "REPORT_SECONDS", 0)
    monkeypatch.setattr(challenging, "_trial", trial)
    assert work(project, Job.Kind.CHALLENGE).state == state
    assert not project.versions.exists()
