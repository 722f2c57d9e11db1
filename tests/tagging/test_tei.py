import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tagging import formats
from tagging.document import GAP, ReadOptions

FRAME = """<?xml version='1.0'?>\r
<!DOCTYPE TEI [<!ENTITY s "ſ"><!ENTITY vn "<choice><abbr>vn̄</abbr><expan>vnd</expan></choice>">]>
<TEI xmlns = 'http://www.tei-c.org/ns/1.0'><teiHeader>Header</teiHeader>
<text><body><p>{}</p></body></text></TEI >"""


def read(body, **options):
    return formats.read(FRAME.format(body).encode(), "a.xml", ReadOptions(**options))


def forms(document):
    return [form for sentence in document.sentences for form in sentence.forms]


def annotated(document, **columns):
    for sentence in document.sentences:
        sentence.columns |= {name: [value] * len(sentence) for name, value in columns.items()}
    return formats.write(document, "tei").decode()


@pytest.mark.parametrize(
    ("body", "diplomatic", "edited"),
    [
        ("v<choice><am>̄</am><ex>n</ex></choice>d &vn;", "v̄d vn̄", "vnd vnd"),
        ("<choice> <sic>teh</sic> <corr>the</corr> </choice> <sic>so</sic>", "teh so", "the so"),
        (
            "w<subst><del>a</del><add>o</add></subst>rt <supplied>da</supplied> <surplus>zu</surplus>",
            "wort zu",
            "wort da",
        ),
        ("<app><rdg>b</rdg><lem>a</lem></app><note>Note</note> c<gap><desc>hole</desc></gap>", "a c", "a c"),
        ("<hi>E</hi>r ge-<fw>12</fw>\n<lb break='no'/>\nſagt<lb/>hat", "Er geſagt hat", "Er geſagt hat"),
        ("<w>d<ex>er</ex></w><w>a\n<lb/>b</w>, <seg type='pc'>.</seg>", "d ab , .", "der ab , ."),
    ],
)
def test_readings(body, diplomatic, edited):
    assert [" ".join(forms(read(body, reading=reading))) for reading in ("diplomatic", "edited")] == [
        diplomatic,
        edited,
    ]


def test_existing_words_keep_their_other_attributes_and_machine_values_are_marked():
    written = annotated(read("<w xml:id='a'  pos='X' resp='#me'>a</w>"), pos="N&", pos_conf="0.800")
    assert """<w xml:id='a' pos="N&amp;" resp="#me urn:glossator:pos" cert="0.800">a</w>""" in written


def test_word_that_crosses_markup_is_written_in_parts():
    written = annotated(read("<name>ab c</name>d <hi>e</hi>f"), pos="N")
    assert (
        '<name><w pos="N">ab</w> <w pos="N" part="I">c</w></name><w part="F">d</w> <w pos="N"><hi>e</hi>f</w>'
        in written
    )


def test_text_that_cannot_take_a_tag_is_named():
    annotated(document := read("<![CDATA[a b]]>"), pos="N")
    assert len(document.notes) == 2


PIECES = st.sampled_from(
    [
        "ab",
        "ü",
        " ",
        ", ",
        "\r\n",
        "&s;",
        "&amp;",
        "&#x364;",
        " &vn; ",
        "<lb/>",
        "-<lb break='no'/>",
        "<!-- c -->",
        "<note>n</note>",
        "<gap/>",
        "<?pi x?>",
    ]
)
BODIES = st.recursive(
    PIECES,
    lambda inner: (
        st.lists(inner, min_size=2, max_size=4).map("".join)
        | st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["hi", "name", "del", "supplied", "l"]), inner)
        | st.builds("<choice><orig>{}</orig><reg>{}</reg></choice>".format, inner, inner)
    ),
    max_leaves=12,
)


@given(BODIES, st.sampled_from(["diplomatic", "edited"]))
def test_edition_comes_back_character_for_character_around_the_new_tags(body, reading):
    document = read(body := f"Anfang {body} Ende", reading=reading)
    written = annotated(document, pos="N")
    etree.fromstring(written.encode())
    assert re.sub(r"</?(w|pc)\b[^>]*>", "", written) == FRAME.format(body)
    back = formats.read(written.encode(), "a.xml", ReadOptions(reading=reading))
    assert (forms(back), {tag for s in back.sentences for tag in s.column("pos")}, document.notes) == (
        forms(document),
        {"N"},
        [],
    )


def test_token_after_lost_text_is_marked():
    (sentence,) = read("a<gap/>b c<gap unit='letters'/>d <space/>e <gap/> <w>f</w><gap/>").sentences
    assert [form for form, gap in zip(sentence.forms, sentence.column(GAP), strict=True) if gap] == ["b", "f"]
