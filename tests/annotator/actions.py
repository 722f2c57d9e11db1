"""Short ways of doing what people do."""

from django.utils import timezone

from annotator.jobs import running
from annotator.models import Job
from annotator.queries.suggestions import suggest
from annotator.services import exporting, saving, text_edits
from annotator.services.answers import Answer, own_annotation, revision_of
from annotator.services.importing import ImportChoices, import_documents
from tagging import formats
from tagging.document import ReadOptions


def read(text, name=""):
    return formats.read(
        text.encode(), name or ("a.tsv" if text.startswith("form") else "a.txt"), ReadOptions()
    )


def add_text(member, text, name="", **choices):
    return import_documents(
        member=member, documents=[("Text", read(text, name))], choices=ImportChoices(**choices)
    )[0]


def sentence(member, number=0):
    return member.project.sentences.order_by("document", "position")[number]


def revision(member, row):
    return revision_of(row, own_annotation(row, member.user_id))


def save(member, number=0, queue="read", **layers):
    """Each layer's values between spaces, with _ for none."""
    row = sentence(member, number)
    answers = [
        Answer(t.pk, k, v.strip("_"))
        for k, values in layers.items()
        for t, v in zip(row.tokens.all(), values.split(), strict=True)
    ]
    answers = saving.with_suggestions(member, row, answers)
    return saving.confirm(
        member=member, sentence_id=row.pk, revision=revision(member, row), answers=answers, queue=queue
    )


def edit(member, form, action, text=""):
    token = member.project.tokens.filter(form=form).first()
    return text_edits.edit_text(
        member=member,
        sentence_id=token.sentence_id,
        revision=revision(member, token.sentence),
        token_id=token.pk,
        action=action,
        text=text,
    )


def exported(project, kind="tsv", **options):
    return exporting.export(project=project, format=kind, **options).data.decode()


def suggested(member, number, layer):
    tokens = list(sentence(member, number).tokens.all())
    offers = suggest(member.project, tokens)
    return [offers[t.pk, layer].value if (t.pk, layer) in offers else "" for t in tokens]


def work(project, kind=Job.Kind.RETRAIN):
    """Does at once what the worker would do."""
    waiting = project.jobs.filter(kind=kind, state=Job.State.WAITING)
    job = waiting.first() or project.jobs.create(kind=kind)
    waiting.update(due=timezone.now())
    running.run(job.pk)
    job.refresh_from_db()
    assert not job.error
    project.refresh_from_db()
    return job
