import numpy as np
import pytest
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from annotator.live import survey
from annotator.services import bulk, documents, projects, revising, tags, text_edits, undo
from annotator.services.answers import Answer
from tagging.errors import InputError
from tests.annotator.actions import add_text, edit, exported, read, save

WORDS = st.sampled_from(["a", "b", "vn̄", "c d", "."])
TAGS = st.sampled_from(["N", "V", "X"])
INDEX = st.integers(0, 50)


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        user = User.objects.get_or_create(username="editor")[0]
        self.member = projects.create_project(user=user, name="P", language="", layers=["pos"], tagset="")
        self.project = self.member.project
        self.document = add_text(
            self.member,
            "form\tpos\tnote\na\tN\tx\nb\t_\t_\nc\tV\t_\n\nd\tX\t_\ne\t_\ty\n\n" + "keep\t_\t_\n" * 30,
        )
        self.history = []

    def state(self):
        return exported(self.project), sorted(self.project.tags.values_list("name", "state"))

    def attempt(self, action):
        before, last = self.state(), self.project.changes.latest("pk")
        try:
            action()
        except InputError:
            assert self.state() == before
        if (change := self.project.changes.latest("pk")) != last:
            self.history.append((change, before))

    def token(self, index):
        tokens = self.project.tokens.order_by("pk")
        return tokens[index % 7] if index % 2 else tokens.reverse()[index % 5]

    @rule(index=INDEX, action=st.sampled_from(list(text_edits.ACTIONS)), text=WORDS)
    def change_text(self, index, action, text):
        token = self.token(index)
        place = {"sentence_id": token.sentence_id, "revision": token.sentence.revision, "token_id": token.pk}
        self.attempt(lambda: text_edits.edit_text(member=self.member, action=action, text=text, **place))

    @rule(index=INDEX, tag=TAGS)
    def confirm(self, index, tag):
        number = index % self.project.sentences.count()
        length = self.project.sentences.order_by("document", "position")[number].length
        self.attempt(lambda: save(self.member, number, pos=" ".join([tag] * length)))

    @rule(indices=st.lists(INDEX, max_size=3), tag=TAGS, sweep=st.booleans())
    def set_many(self, indices, tag, sweep):
        seen = {token.pk: token.pos for token in map(self.token, indices)}
        if sweep:
            self.attempt(
                lambda: bulk.sweep(member=self.member, answers=[Answer(pk, "pos", tag) for pk in seen])
            )
        else:
            self.attempt(lambda: bulk.correct(member=self.member, layer="pos", value=tag, seen=seen))

    @rule(index=INDEX, name=st.sampled_from(["N", "V", "Z"]), retired=st.booleans())
    def change_tag(self, index, name, retired):
        tag = self.project.tags[index % self.project.tags.count()]
        self.attempt(
            lambda: tags.change_tag(
                member=self.member, tag_id=tag.pk, name=name, definition="", guideline="", retired=retired
            )
        )

    @rule(tag=st.sampled_from(["N", "Q"]))
    def import_text(self, tag):
        self.attempt(lambda: add_text(self.member, f"form\tpos\nneu\t{tag}\n"))

    @rule(words=st.lists(st.sampled_from(["a", "c", "d", "z", ""]), max_size=8))
    def revise(self, words):
        revised = read("\n".join(["form", *words, *["keep"] * 30]))
        self.attempt(lambda: revising.revise(member=self.member, document=self.document, revised=revised))
        tokens = revising._tokens(self.document)
        if not any(token.original for token in tokens):
            assert [token.form for token in tokens] == [form for s in revised.sentences for form in s.forms]

    @invariant()
    def memory_agrees_with_the_database(self):
        live, fresh = survey.corpus_of(self.project), survey._from_database(self.project)
        for name in "id", "length", "done":
            assert np.array_equal(live.sentences[name], fresh.sentences[name])
        for name in "form", "pos":
            assert live.words.text(live.tokens[name]) == fresh.words.text(fresh.tokens[name])

    def teardown(self):
        for change, before in reversed(self.history):
            assert undo.undo(member=self.member, change=change).left == []
            assert self.state() == before
        self.memory_agrees_with_the_database()


def test_any_edits_undone_in_reverse_restore_the_same_export():
    run_state_machine_as_test(
        Editing, settings=settings(max_examples=25, phases=[Phase.generate], stateful_step_count=12)
    )


def test_split_is_not_undone_while_its_parts_are_annotated(lead):
    add_text(lead, "soltu gen")
    split = edit(lead, "soltu", "split", "solt u")
    later = save(lead, pos="VMFIN PPER VVINF")
    with pytest.raises(InputError, match="build on"):
        undo.undo(member=lead, change=split)
    undo.undo(member=lead, change=later)
    undo.undo(member=lead, change=split)
    assert "soltu" in exported(lead.project)


def test_import_is_not_undone_once_its_text_is_annotated(lead, project):
    add_text(lead, "a")
    save(lead, pos="NN")
    with pytest.raises(InputError):
        undo.undo(member=lead, change=project.changes.get(kind="import"))


def test_annotators_undo_only_their_own_work(lead, join):
    add_text(lead, "a")
    with pytest.raises(PermissionDenied):
        undo.undo(member=join(), change=save(lead, pos="NN"))


def test_tag_stays_in_the_tagset_if_it_has_been_used_since(lead, project):
    add_text(lead, "a")
    tags.add_tags(member=lead, definitions={"NEW": ""})
    save(lead, pos="NEW")
    assert undo.undo(member=lead, change=project.changes.get(kind="tags")).left == ["NEW"]
    assert project.tags.filter(name="NEW").exists()


def test_undo_around_a_new_sentence_boundary_leaves_no_blank_token_confirmed(lead):
    add_text(lead, "a b c d")
    whole = save(lead, pos="NN NN NN NN", norm="a b c d")
    split = edit(lead, "c", "split-sentence")
    undo.undo(member=lead, change=whole)
    assert not survey.corpus_of(lead.project).done(["pos"]).any()
    save(lead, pos="NE NE", norm="a b")
    with pytest.raises(InputError):
        undo.undo(member=lead, change=split)


def test_renamed_tag_reaches_a_text_that_is_brought_back(lead, project):
    documents.remove_document(member=lead, document=add_text(lead, "form\tpos\na\tNN\n"))
    tag = project.tags.get(name="NN")
    tags.change_tag(member=lead, tag_id=tag.pk, name="N", definition="", guideline="", retired=False)
    undo.undo(member=lead, change=project.changes.get(kind="remove"))
    assert exported(project).endswith("\tN\n")
