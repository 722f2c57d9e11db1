import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator import media
from annotator.models import Document, Project, Token
from annotator.services import archive, exporting, importing, projects, queues, revising, undo
from tagging.errors import InputError
from tests import texts
from tests.annotator.actions import add_text, edit, exported, read, save, sentence, suggested, work

CONLLU = "# sent_id = a\r\n# text = im Haus\r\n1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_\r\n" + (
    "1\tin\tin\tADP\tAPPR\t_\t3\tcase\t_\t_\r\n2\tdem\tder\tDET\tART\tCase=Dat\t3\tdet\t_\tA=b\r\n3\tHaus\tHaus\tNOUN\tNN\t_\t0\troot\t_\t_\r\n\r\n"
)


def upload(client, project, name, data):
    return client.post(f"/projects/{project.pk}/import/", {"uploads": SimpleUploadedFile(name, data)})[
        "Location"
    ]


def test_preview_stores_nothing_and_its_choices_are_applied(client, project):
    preview = upload(client, project, "a.csv", "Wort;Art\nschön;A\nda;B\nso;C\n".encode("cp1252"))
    assert b"not UTF-8" in client.get(preview).content
    choices = {"encoding": "cp1252", "columns": ["form", "pos"]}
    assert "schön" in client.post(preview, choices).text
    assert not Token.objects.exists()
    for _ in range(2):
        client.post(
            preview,
            choices | {"start": "", "unknown": ["Art", "A", "B", "C"], "becomes": [" ", "ADJD", " ", ""]},
        )
    assert exported(project) == "form\tnorm\tpos\nWort\t_\t_\nschön\t_\tADJD\nda\t_\t_\nso\t_\tC\n"
    assert project.tags.filter(name="C").exists()


def test_zip_with_one_bad_file_imports_nothing(client, project):
    with zipfile.ZipFile(packed := BytesIO(), "w") as file:
        file.writestr("good.txt", "Ein Satz.")
        file.writestr("bad.xml", "<TEI>\n<text>")
    response = client.post(
        upload(client, project, "texts.zip", packed.getvalue()), {"start": ""}, follow=True
    )
    assert "bad.xml: line 2" in response.text
    assert not Document.objects.exists()


def test_import_that_fails_half_way_leaves_nothing(lead):
    def fail(done):
        raise OSError

    with pytest.raises(OSError):
        importing.import_documents(
            member=lead,
            documents=[("a", read(CONLLU, "a.conllu"))],
            choices=importing.ImportChoices(),
            progress=fail,
        )
    assert not (Token.objects.exists() or Document.objects.exists() or lead.project.attachments.exists())


def test_unknown_columns_quotes_and_backslashes_come_back(lead, project):
    add_text(lead, text := 'form\tnorm\tpos\tlemma\tzeta\tNote\n"\t\\\t$(\t=ge\t_\t\\n\n')
    assert exported(project) == text


def test_unedited_conllu_comes_back_byte_for_byte(lead, project):
    add_text(lead, CONLLU, "a.conllu")
    assert exported(project, "conllu") == CONLLU
    save(lead, pos="ADP DET NE")
    assert exported(project, "conllu") == CONLLU.replace("\r", "").replace("NOUN", "NE")


def test_edition_comes_back_after_token_edits_with_notes_on_the_rest(lead, project):
    add_text(lead, "<TEI><text><p>ſoltu <!-- c -->zu ſamen gehn weg</p></text></TEI>", "a.xml")
    edit(lead, "ſoltu", "split", "ſolt u")
    edit(lead, "zu", "join")
    edit(lead, "gehn", "correct", "gen")
    edit(lead, "weg", "delete")
    save(lead, pos="VMFIN PPER ADV VVINF")
    export = exporting.export(project=project, format="tei")
    assert (
        '<p><w pos="VMFIN">ſolt</w><w pos="PPER">u</w> <!-- c --><w pos="ADV">zu ſamen</w> <w '
        'pos="VVINF">gehn</w> weg</p>' in export.data.decode()
    )
    assert [
        "'weg'" in export.notes[0],
        "'gehn', which is now 'gen'" in export.notes[1],
        len(export.notes),
    ] == [True, True, 2]


@pytest.mark.parametrize(
    ("text", "guesses"), [("form\tpos\na\tNN\n", True), ("form\tpos\tpos_conf\na\tNN\t0.9\n", False)]
)
def test_guesses_are_offered_but_never_become_gold(lead, project, text, guesses):
    add_text(lead, text, guesses=guesses)
    assert exported(project) == "form\tnorm\tpos\na\t_\t_\n"
    assert suggested(lead, 0, "pos") == ["NN"]


def test_text_without_boundaries_is_not_one_endless_sentence(lead, project):
    add_text(lead, "form\n" + "wort\n" * 500)
    assert max(project.sentences.values_list("length", flat=True)) <= 30


def test_annotations_follow_the_unchanged_tokens_of_a_revision(lead, project):
    document = add_text(lead, "form\tnorm\tpos\na\tA\tNN\nb\tB\tNE\n\nc\tC\tADV\nd\tD\tKON\n")
    revised = read("form\nneu\n\na\nb\n\nc\nx\n")
    assert [(d.old, d.new) for d in revising.differences(document, revised)] == [("", "neu"), ("d", "x")]
    revising.revise(member=lead, document=document, revised=revised)
    assert exported(project) == "form\tnorm\tpos\nneu\t_\t_\n\na\tA\tNN\nb\tB\tNE\n\nc\tC\tADV\nx\t_\t_\n"
    assert queues.take(member=lead, queue="read", count=9) == [sentence(lead, 0).pk, sentence(lead, 2).pk]


def test_revision_is_aligned_across_windows(monkeypatch):
    monkeypatch.setattr(revising, "WINDOW", 20)
    old = [str(n) for n in range(100)]
    new = old[:10] + ["x", "y"] + old[10:50] + old[53:]
    assert {new[j]: old[i] for j, i in revising._matches(old, new).items()} == {
        n: n for n in new if n.isdigit()
    }


def test_archive_carries_texts_history_and_undo(lead, project, join):
    add_text(lead, CONLLU, "a.conllu")
    add_text(lead, texts.tsv(3, []))
    before = exported(project)
    save(join(), pos="APPR ART NN")
    undo.undo(member=lead, change=edit(lead, "dem", "correct", "den"))
    edit(lead, "Haus", "split", "Ha us")
    copy = archive.import_archive(user=lead.user, data=archive.write_archive(project))
    assert exported(copy) == exported(project)
    for kind in "text", "save":
        undo.undo(member=copy.memberships.get(), change=copy.changes.filter(kind=kind).latest("pk"))
    assert exported(copy) == before
    assert exported(copy, "conllu", document=copy.documents[0].pk) == CONLLU


def test_damaged_archive_leaves_no_project(lead, project):
    add_text(lead, "Ein Satz.")
    with (
        zipfile.ZipFile(BytesIO(archive.write_archive(project))) as good,
        zipfile.ZipFile(bad := BytesIO(), "w") as file,
    ):
        for name in good.namelist():
            file.writestr(name, good.read(name)[: -9 if "token" in name else None])
    with pytest.raises(InputError, match="damaged"):
        archive.import_archive(user=lead.user, data=bad.getvalue())
    assert Project.objects.count() == 1


@pytest.mark.parametrize(
    "file", sorted((Path(__file__).parent.parent / "stored").glob("*.glossator")), ids=lambda file: file.name
)
def test_archives_of_every_released_version_open(lead, file):
    project = archive.import_archive(user=lead.user, data=file.read_bytes())
    assert exported(project) == file.with_suffix(".tsv").read_text()
    assert project.changes.filter(kind="save").exists()


def test_project_becomes_a_starter_for_another(lead, project):
    add_text(lead, texts.tsv(40, ["norm", "pos"]))
    job = work(project, "starter")
    data = media.path(project, job.file).read_bytes()
    other = projects.create_project(
        user=lead.user, name="Next", language="", layers=["norm", "pos"], tagset="stts"
    )
    with pytest.raises(InputError, match="damaged"):
        projects.update_project(project=other.project, starter_file=("a.starter", data[:-99]))
    projects.update_project(project=other.project, starter_file=("a.starter", data))
    add_text(other, "eyn hvnd bleybt.")
    assert suggested(other, 0, "pos") == ["ART", "NN", "VVFIN", "$."]
    assert suggested(other, 0, "norm") == ["ein", "hund", "bleibt", "."]


def test_revision_keeps_what_was_corrected_split_and_joined_in_the_editor(lead, project):
    document = add_text(lead, "ſoltu ia gehn ia zu ſamen ia alt")
    edit(lead, "ſoltu", "split", "ſolt u")
    edit(lead, "gehn", "correct", "gen")
    edit(lead, "zu", "join")
    save(lead, pos="VMFIN PPER ITJ VVINF ITJ ADV ITJ ADJD")
    before = exported(project)
    revising.revise(member=lead, document=document, revised=read("ſoltu ia gehn ia zu ſamen ia neu"))
    assert exported(project) == before.replace("alt\t_\tADJD", "neu\t_\t_")
