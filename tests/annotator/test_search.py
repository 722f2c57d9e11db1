import pytest

from annotator.queries.concordance import Concordance
from annotator.queries.search import Search
from tagging.errors import InputError
from tests.annotator.actions import add_text, save


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("form:schon", ["ſchön", "SCHON"]),
        ("scho\u0308n", ["ſchön", "SCHON"]),
        ("sch*", ["ſchön", "SCHON"]),
        ("?", ["?"]),
        ('"*"', ["*"]),
        ("[a]", ["[a]"]),
        ("[a*", ["[a]"]),
        ("tag:ADJD|ADV", ["ſchön", "SCHON"]),
        ("schon&tag:ADV", ["SCHON"]),
        ("tag:ADV tag:$.", ["SCHON"]),
        ("tag:$. *", []),
        ("state:confirmed&tag:XY", ["*"]),
        ("state:suggested", ["[a]"]),
    ],
)
def test_query(lead, project, query, found):
    add_text(lead, "form\tpos\nſchön\tADJD\nSCHON\tADV\n?\t$.\n\n*\tXY\n[a]\t_\n")
    assert [hit.form for hit in Concordance(project, Search(query))[:]] == found


def test_annotator_and_former_suggestion_are_searchable(lead, project, join):
    add_text(lead, "form\na\n\na\n\nb\n")
    save(lead, pos="NN")
    save(colleague := join(), 1, pos="NE")
    for query in f"by:{colleague.user.username}", "tag:NE&was:NN":
        assert [hit.values["pos"][0] for hit in Concordance(project, Search(query))[:]] == ["NE"]


def test_overlong_query_is_refused(project):
    with pytest.raises(InputError):
        Concordance(project, Search("a " * 9))
