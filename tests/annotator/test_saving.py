import json

import pytest

from annotator import media
from annotator.live.model import MODELS, current_version
from annotator.live.survey import CORPORA
from annotator.models import Job, ModelVersion
from annotator.queries.concordance import Concordance
from annotator.queries.search import Search
from annotator.queries.statistics import Statistics
from annotator.queries.suggestions import suggest
from annotator.queries.word_list import open_tokens
from annotator.services import bulk, notes, projects, queues, saving, tags, undo
from annotator.services.answers import Answer, ConflictError, UnknownTagError
from tagging.errors import InputError
from tagging.pipeline import Pipeline
from tests import texts
from tests.annotator.actions import add_text, exported, save, sentence, suggested, work


@pytest.fixture(autouse=True)
def _text(lead):
    add_text(lead, "Ritter xaz. Hund xaz. Mund xaz.")


def confirm(member, value, revision=0, layer="pos"):
    row = sentence(member)
    return saving.confirm(
        member=member,
        sentence_id=row.pk,
        revision=revision,
        answers=[Answer(row.tokens.first().pk, layer, value)],
    )


def test_same_save_twice_changes_nothing(lead, project):
    assert confirm(lead, "NN")
    assert confirm(lead, "NN") is None
    assert project.changes.filter(kind="save").count() == 1


def test_stale_save_is_refused(lead, project):
    confirm(lead, "NN")
    with pytest.raises(ConflictError):
        confirm(lead, "NE")
    assert "NE" not in exported(project)


@pytest.mark.parametrize(
    ("layer", "value", "error"),
    [
        ("pos", "NOPE", UnknownTagError),
        ("lemma", "a", InputError),
        ("norm", "a\0", InputError),
        ("norm", "a" * 501, InputError),
    ],
)
def test_bad_value_is_refused(lead, layer, value, error):
    with pytest.raises(error):
        confirm(lead, value, layer=layer)


def test_partly_answered_sentence_stays_in_the_queue(lead):
    save(lead, pos="NN ADV $.")
    assert queues.take(member=lead, queue="read") == [sentence(lead).pk]
    save(lead, norm="Ritter _ .")
    assert queues.take(member=lead, queue="read") == [sentence(lead, 1).pk]


def test_restarted_process_reaches_the_same_model(lead, project):
    save(lead, pos="NN ADV $.", norm="Ritter etwas .")
    work(project)
    save(lead, 1, pos="NE PIS $.", norm="Hund etwa .")
    tokens = list(sentence(lead, 2).tokens.all())
    before = suggest(project, tokens)
    MODELS.clear()
    CORPORA.clear()
    assert suggest(project, tokens) == before


def test_retraining_leaves_confirmed_tokens_alone(lead, project):
    save(lead, pos="NN ADV $.")
    before = exported(project)
    work(project)
    assert exported(project) == before


@pytest.mark.parametrize("retrained", [False, True])
def test_model_forgets_what_is_undone(lead, project, retrained):
    change = save(lead, norm="Ritter etwas .")
    if retrained:
        work(project)
    assert suggested(lead, 1, "norm")[1] == "etwas"
    undo.undo(member=lead, change=change)
    if retrained:
        work(project)
    assert suggested(lead, 1, "norm")[1] == "xaz"


def test_model_learns_again_what_is_redone(lead):
    undone = undo.undo(member=lead, change=save(lead, norm="Ritter etwas .")).change
    assert suggested(lead, 1, "norm")[1] == "xaz"
    undo.undo(member=lead, change=undone)
    assert suggested(lead, 1, "norm")[1] == "etwas"


def test_snapshot_includes_what_was_saved_during_its_training(lead, project, monkeypatch):
    fit, changes = Pipeline.fit, []

    def interrupted(*arguments):
        changes.append(save(lead, norm="Ritter etwas ."))
        return fit(*arguments)

    monkeypatch.setattr(Pipeline, "fit", interrupted)
    work(project)
    assert current_version(project).change_id == changes[0].pk
    assert suggested(lead, 1, "norm")[1] == "etwas"


def test_looking_ahead_claims_nothing_and_changes_no_suggestion(lead, project, client):
    save(lead, norm="Ritter etwas .")
    assert queues.likely_next(lead, "read", sentence(lead, 1).pk) == [sentence(lead, 2).pk]
    assert client.get(f"/projects/{project.pk}/sentences/{sentence(lead, 1).pk}/ahead/").status_code == 204
    assert not project.claims.exists()
    save(lead, 1, norm="Hunt etwa .")
    tokens = list(sentence(lead, 2).tokens.all())
    ahead = suggest(project, tokens)
    MODELS.clear()
    assert suggest(project, tokens) == ahead


def test_struck_out_value_is_neither_suggested_nor_exported_again(lead, project):
    save(lead, norm="Ritter etwas .")
    token = sentence(lead, 1).tokens.get(form="xaz")
    notes.strike_out(member=lead, answers=[Answer(token.pk, "norm", "etwas")])
    assert suggested(lead, 1, "norm")[1] != suggested(lead, 2, "norm")[1] == "etwas"
    rows = [line.split("\t") for line in exported(project, completed=True).splitlines()]
    assert [row[1] for row in rows if row[0] == "xaz"] == ["etwas", "_", "etwas"]
    undo.undo(member=lead, change=save(lead, 1, norm="Hund etwas ."))
    work(project)
    assert [hit.values["norm"][0] for hit in Concordance(project, Search("xaz"))[:]] == ["etwas", "", "etwas"]


def test_undoing_a_bulk_correction_opens_the_sentence_that_was_confirmed_on_top_of_it(lead, project):
    token = sentence(lead).tokens.get(form="xaz").pk
    change = bulk.correct(member=lead, layer="norm", value="etwas", seen={token: ""}).change
    save(lead, norm="Ritter etwas .", pos="NN PIS $.")
    undo.undo(member=lead, change=change)
    assert sentence(lead).confirmed == "pos"
    assert token in open_tokens(project, "norm", "xaz")


def test_audit_scores_a_confirmed_blank_as_the_blank_that_is_exported(lead, project):
    save(lead, 1, norm="Hund etwas .")
    save(lead, norm="Ritter _ .")
    save(lead, queue="audit", norm="Ritter etwas .")
    assert Statistics(project, "norm").audited.tolist() == [[2, 3]]


def test_processes_agree_after_a_learned_tag_is_retired(lead, project):
    save(lead, pos="NN ADV $.")
    work(project)
    retired = project.tags.get(name="ADV").pk
    tags.change_tag(member=lead, tag_id=retired, name="ADV", definition="", guideline="", retired=True)
    save(lead, 1, pos="NN PIS $.")
    tokens = list(sentence(lead, 2).tokens.all())
    before = suggest(project, tokens)
    MODELS.clear()
    assert suggest(project, tokens) == before


def test_looking_ahead_loads_no_project_that_is_not_in_memory(lead, project, client):
    client.get(f"/projects/{project.pk}/sentences/{sentence(lead).pk}/ahead/")
    assert project.key not in MODELS


def test_value_confirmed_as_blank_is_not_open_anywhere(lead, project):
    save(lead, norm="Ritter _ .")
    work(project)
    first, *others = project.tokens.filter(form="xaz").order_by("pk").values_list("pk", flat=True)
    assert open_tokens(project, "norm", "xaz") == others
    assert Concordance(project, Search("xaz", layer="norm"))[:1][0].values["norm"] == ("", "confirmed")
    assert bulk.sweep(member=lead, answers=[Answer(first, "norm", "a")]).changed == 0
    assert bulk.correct(member=lead, layer="norm", value="a", seen={first: ""}).changed == 0
    assert "Ritter\tRitter\t_\t_\t_\nxaz\t_\t_\t" in exported(project, completed=True)
    assert bulk.correct(member=lead, layer="norm", value="a", seen={first: ""}, overwrite=True).changed == 1


def test_new_target_for_sweep_takes_effect_without_a_save(lead, project):
    work(project)
    projects.update_project(project=project, sweep_precision=0.9)
    assert project.jobs.filter(kind="retrain", state=Job.State.WAITING).exists()


def test_bulk_correction_takes_a_tag_in_lower_case_and_counts_only_its_tokens(lead, project, client):
    preview = client.post(
        f"/projects/{project.pk}/bulk/preview/", {"layer": "pos", "value": "pis", "form": "xaz"}
    )
    seen = dict(json.loads(preview.context["seen"]))
    change = bulk.correct(member=lead, layer="pos", value=preview.context["value"], seen=seen).change
    assert change.summary == "xaz → PIS"
    work(project)
    assert current_version(project).gold_tokens == 3


def test_truncated_model_is_rebuilt_while_annotation_goes_on(lead, project):
    save(lead, norm="Ritter etwas .")
    work(project)
    file = media.path(project, current_version(project).file)
    file.write_bytes(file.read_bytes()[:5000])
    media.path(project, "survey").write_bytes(b"cut")
    MODELS.clear()
    assert save(lead, 1, norm="Hund etwas .")
    assert project.versions.get().verdict == ModelVersion.Verdict.DAMAGED
    assert project.jobs.filter(kind="retrain", state=Job.State.WAITING).exists()
    work(project)
    assert suggested(lead, 2, "norm")[1] == "etwas"


def test_pinned_model_does_not_learn_until_it_is_released(lead, project):
    work(project)
    projects.pin_model(project=project, version=current_version(project))
    save(lead, norm="Ritter etwas .")
    work(project)
    assert suggested(lead, 1, "norm")[1] == "xaz"
    projects.pin_model(project=project, version=None)
    assert suggested(lead, 1, "norm")[1] == "etwas"


def test_curve_counts_suggestions_made_before_the_answer_and_not_imports_or_undone_saves(lead, project):
    add_text(lead, texts.tsv(5, ["norm"]))
    save(lead, norm="Ritter etwas .")
    undo.undo(member=lead, change=save(lead, 1, norm="a b c"))
    assert Statistics(project, "norm").records.right.tolist() == [True, False, True]


def test_word_list_steers_the_normalizer(lead, project):
    projects.update_project(project=project, word_list=("words.txt", b"xatz\t5\n"))
    assert suggested(lead, 0, "norm")[1] == "xatz"


def test_teach_asks_first_for_what_the_model_does_not_know(lead, project):
    add_text(lead, texts.tsv(40, ["norm", "pos"]))
    add_text(lead, "der hvnd lacht. Quomodo sedet sola civitas plena populo.")
    work(project)
    order = queues.take(member=lead, queue="teach", count=5)
    assert order[-1] == sentence(lead, 43).pk


def test_comparison_of_methods_is_shown(lead, project, client):
    add_text(lead, texts.tsv(12, ["pos"]))
    rows = work(project, Job.Kind.COMPARE).result["methods"]
    assert [row["method"] for row in rows][:3] == ["default", "clusters", "crf"]
    assert rows[0]["mean"] > 0.85
    assert b"mlp-self" in client.get(f"/projects/{project.pk}/models/").content
