"""Renaming and removing a text."""

from annotator.models import Change, Document, Membership
from annotator.services.recording import recording


def rename_document(*, document: Document, title: str) -> None:
    Document.objects.filter(pk=document.pk).update(title=title)


def remove_document(*, member: Membership, document: Document) -> None:
    with recording(member.project, member.user, Change.Kind.REMOVE, summary=document.title) as record:
        document.refresh_from_db()
        record.set(document, "visible", False)
