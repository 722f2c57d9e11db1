"""The two reads that every editor request makes."""

from annotator.bulk_sql import prepared_rows
from annotator.models import Project, Sentence, Token

_SENTENCES = prepared_rows(Sentence, "document", document__project=..., pk=..., document__visible=True)
tokens_of = prepared_rows(Token, sentence=...)


def find_sentence(project: Project, sentence_id: int) -> Sentence | None:
    """Also one that has been joined to another."""
    return next(iter(_SENTENCES(project.pk, sentence_id)), None)
