import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from annotator.models import Review, Role
from annotator.queries.statistics import Statistics
from annotator.services import accounts, exporting, projects, queues, team, undo
from tagging.errors import InputError
from tests.annotator.actions import add_text, edit, exported, save, sentence, suggested, work


@pytest.fixture(autouse=True)
def document(lead):
    return add_text(lead, "Ritter xaz. Hund xaz. Mund xaz. Wein xaz.")


def take(member, queue="read"):
    return queues.take(member=member, queue=queue)


def test_two_people_never_get_the_same_sentence_until_one_walks_away(lead, project, join):
    first, colleague = take(lead), join()
    assert take(colleague) != first
    project.claims.update(until=timezone.now())
    assert take(colleague) == first


def test_reviewer_can_skip_a_dispute_and_sees_its_surroundings(lead, project, join, client):
    projects.update_project(project=project, double_share=1)
    for member, tag in (join(), "NN"), (join(), "NE"):
        for number in 0, 1:
            save(member, number, pos=f"{tag} PIS $.")
    pages = [client.get(f"/projects/{project.pk}/review/?after={pk}") for pk in (0, sentence(lead).pk)]
    assert [page.context["sentence"] for page in pages] == [sentence(lead, 0), sentence(lead, 1)]
    assert "Ritter xaz." in pages[1].text
    assert "Mund xaz." in pages[1].text


def test_export_says_what_waits_for_a_second_annotator_or_is_unsure(lead, project, join):
    assert exporting.export(project=project, format="tsv").notes == []
    projects.update_project(project=project, double_share=1)
    save(join(), pos="NN PIS $.")
    edit(lead, "Wein", "unsure")
    first, second = exporting.export(project=project, format="tsv").notes
    assert first.endswith("double annotation is not over: 1.")
    assert second.startswith("Tokens flagged as unsure")


def test_assigned_range_comes_first_and_is_kept_from_the_others(lead, document, join):
    colleague = join()
    team.assign(document=document, user=colleague.user, first=3, last=3)
    assert take(colleague) == [sentence(lead, 2).pk]
    lead.project.claims.all().delete()
    assert sentence(lead, 2).pk not in queues.take(member=lead, queue="read", count=9)


def test_first_reading_is_neither_shown_nor_learned_until_the_second_agrees(lead, project, join, client_of):
    projects.update_project(project=project, double_share=1)
    first, second = join(), join()
    save(first, norm="Ritter etwas .", pos="NN PIS $.")
    work(project)
    assert suggested(second, 1, "norm")[1] == "xaz"
    assert take(first) != take(second) == [sentence(lead).pk]
    row, client = sentence(lead), client_of(second.user)
    for path in f"sentences/{row.pk}/", f"tokens/{row.tokens.all()[1].pk}/", "history/", "concordance/?q=xaz":
        assert b"etwas" not in client.get(f"/projects/{project.pk}/{path}").content
    agreement = save(second, norm="Ritter etwas .", pos="NN PIS $.")
    assert "xaz\tetwas\tPIS" in exported(project)
    assert suggested(second, 1, "norm")[1] == "etwas"
    undo.undo(member=second, change=agreement)
    assert (sentence(lead).review, "etwas" in exported(project)) == (Review.WAITING, False)


def test_audit_scores_what_the_export_held_and_does_not_overwrite_a_colleague(lead, project, join):
    save(lead, norm="Ritter etwas .")
    auditor = join()
    save(auditor, queue="audit", norm="Ritter etwa .")
    save(auditor, 1, queue="audit", norm="Hunde etwas _")
    figures = Statistics(project, "norm")
    assert figures.audited.tolist() == [[2, 3], [1, 2]]
    assert figures.estimate is None
    assert "xaz\tetwa\t" not in exported(project)
    assert "etwa " in project.notes.get().text


def test_removed_member_keeps_their_work_and_the_last_lead_cannot_go(lead, project, join):
    save(colleague := join(), pos="NN PIS $.")
    team.set_role(membership=colleague, role=None)
    assert "PIS" in exported(project)
    with pytest.raises(InputError):
        team.set_role(membership=lead, role=Role.VIEWER)


def test_reset_link_sets_a_password_once(lead, join, client_of):
    user = join().user
    link, data = (
        accounts.reset_link(lead=lead, user=user),
        dict.fromkeys(["new_password1", "new_password2"], "a new password"),
    )
    assert [client_of().post(link, data).status_code for _ in range(2)] == [302, 404]
    assert User.objects.get(pk=user.pk).check_password("a new password")


def test_lead_cannot_take_over_an_account_that_opens_another_project(lead, join):
    user = join().user
    projects.create_project(user=user, name="Private", language="", layers=["pos"], tagset="")
    with pytest.raises(InputError):
        accounts.reset_link(lead=lead, user=user)


def test_nobody_chooses_their_own_audit_sample(lead):
    add_text(lead, "Ein Wort. " * 30)
    last = queues.take(member=lead, queue="audit", count=99)[-1]
    lead.project.claims.all().delete()
    number = list(lead.project.sentences.order_by("pk").values_list("pk", flat=True)).index(last)
    with pytest.raises(InputError, match="cannot be audited"):
        save(lead, number, queue="audit", pos="ART NN $.")


def test_agreement_counts_no_value_that_both_were_handed(lead, project, join):
    add_text(lead, "form\tpos\na\tNN\nb\t_\n")
    projects.update_project(project=project, double_share=1)
    for person in join(), join():
        save(person, 4, pos="NN NE")
    assert Statistics(project, "pos").agreements[0].values == 1
    assert sentence(lead, 4).confirmed == "pos"
