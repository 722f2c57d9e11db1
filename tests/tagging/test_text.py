import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagging import formats, tokenizer
from tagging.document import ReadOptions
from tagging.sentences import LONGEST, MODES


def divided(text, mode=""):
    return [
        " ".join(s.forms)
        for s in formats.read(text.encode(), "a.txt", ReadOptions("text", sentences=mode)).sentences
    ]


@pytest.mark.parametrize(
    "word",
    [
        "ſo",
        "vn̄",
        "guͦt",
        "a\uf1a7b",
        "d'",
        "v'nd",
        "ꝯſeıl",
        "⁊c",
        ".iij.",
        "Gott⸗heit",
        "v[n]d",
        "3,5",
        "λόγος",
    ],
)
def test_word_stays_whole(word):
    assert divided(f"a {word}, b") == [f"a {word} , b"]


def test_words_broken_at_a_lines_end_are_joined():
    assert divided("Nach⸗\nmittags und Landes-\nHauptmann - \nso", "punctuation") == [
        "Nachmittags und Landes-Hauptmann - so"
    ]


def test_quotation_marks_are_not_part_of_words_and_close_their_sentence():
    assert divided("Er rief: 'Halt!' Dann 'ging' er.") == ["Er rief : ' Halt ! '", "Dann ' ging ' er ."]


def test_virgule_divides_where_full_stops_are_rare():
    assert divided("eins zwei drei vier / fünf sechs sieben acht / neun") == [
        "eins zwei drei vier /",
        "fünf sechs sieben acht /",
        "neun",
    ]


def test_verse_without_punctuation_is_divided_by_line():
    assert divided("ein ritter so\ngeleret was\n") == ["ein ritter so", "geleret was"]


@given(
    st.lists(st.sampled_from(["wort", "wort", ",", ".", "/", "\n", "»"]), min_size=1, max_size=40),
    st.sampled_from(["", *MODES]),
)
def test_no_text_becomes_an_endless_sentence_or_loses_a_token(words, mode):
    words = ["wort", *words] * 9
    sentences = [sentence.split() for sentence in divided(" ".join(words), mode)]
    assert max(map(len, sentences)) <= LONGEST
    assert [form for sentence in sentences for form in sentence] == [word for word in words if word != "\n"]


@given(st.text(st.sampled_from("aſ\u0304'’.-[]( \n1,&")))
def test_tokens_cover_every_character_once(text):
    assert "".join("".join(text[a:b] for a, b in tokenizer.spans(text)).split()) == "".join(text.split())
