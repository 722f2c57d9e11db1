import pytest

from annotator import media
from annotator.live.model import MODELS, current_version
from annotator.live.survey import CORPORA
from annotator.models import Job, ModelVersion
from annotator.queries.statistics import Statistics
from annotator.queries.suggestions import suggest
from annotator.services import projects, queues, saving, undo
from annotator.services.answers import Answer, ConflictError, UnknownTagError
from tagging.errors import InputError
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
