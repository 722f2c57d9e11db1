import subprocess
import sys
import unicodedata
import zipfile
from io import BytesIO

import conllu
import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from tagging import formats
from tagging.document import LAYERS, Document, ReadOptions, Sentence
from tagging.errors import InputError
from tagging.formats import bundle, lists
from tests import texts
from tests.texts import forms_of

ANNOTATED = ["tsv", "csv", "xlsx", "conllu", "tei", "cora", "tcf", "vertical"]
VALUES = st.sampled_from(
    [
        '"',
        "\\",
        "=ge",
        "'=",
        "-",
        "#",
        "a b",
        "<s>",
        "&amp;",
        "ſ",
        "vn̄",
        "a|b",
        ",",
        ";",
        '""',
        "x_y",
        "1",
        "#N/A",
    ]
) | st.text("aü\"',;|\\<&", min_size=1, max_size=4)
TOKENS = st.fixed_dictionaries(
    {
        "form": VALUES,
        "pos": st.sampled_from(["NN", "$,", "$("]),
        "norm": VALUES,
        "lemma": VALUES,
        "morph": st.sampled_from(["Nom.Sg", "Case=Nom"]),
    },
    optional={"pos_conf": st.just("0.750")},
)
DOCUMENTS = st.lists(st.lists(TOKENS, min_size=1, max_size=4).map(Sentence.of), min_size=1, max_size=3).map(
    Document
)
CLEAN = 'form\tpos\nschön\tADJD\n"\t$(\n\n,\t$,\n'


def read(data, name="a", **options):
    return formats.read(data if isinstance(data, bytes) else data.encode(), name, ReadOptions(**options))


def as_tsv(document):
    return formats.write(document, "tsv").decode()


@pytest.mark.parametrize("kind", ANNOTATED)
@given(document=DOCUMENTS)
def test_round_trip_keeps_tokens_values_and_the_marks_of_machine_values(kind, document):
    back = read(formats.write(document, kind), format=kind)
    assert forms_of(back) == forms_of(document)
    for name in *LAYERS, "pos_conf":
        assert [s.column(name) for s in back.sentences] == [s.column(name) for s in document.sentences]


@given(document=DOCUMENTS)
def test_word_tag_round_trip(document):
    back = read(formats.write(document, "word-tag"), format="word-tag")
    assert [(s.forms, s.column("pos")) for s in back.sentences] == [
        (s.forms, s.column("pos")) for s in document.sentences
    ]
    assert "norm" in document.notes[0]


@pytest.mark.parametrize("kind", formats.WRITABLE)
@settings(max_examples=150)
@given(
    edits=st.lists(
        st.tuples(
            st.floats(0, 1),
            st.integers(0, 30),
            st.sampled_from([b"", b"\t", b"\n", b'"', b"<", b"\xff", b"\0", b"&", b"</w>", b"9", b" "]),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_mangled_file_is_read_or_refused_but_never_crashes(kind, edits):
    data = formats.write(Document(texts.sentences(2)), kind)
    for share, length, insert in edits:
        at = int(share * len(data))
        data = data[:at] + insert + data[at + length :]
    try:
        document = read(data, format=kind)
    except InputError as error:
        assert str(error).startswith("a: ")
    else:
        assert all(form.strip() for sentence in document.sentences for form in sentence.forms)
        assert formats.write(document, kind)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.tsv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        (
            "a.TSV",
            "My corpus\t\n\t\n"
            + CLEAN.replace("form\tpos", "Tokens\tPOS").replace("\n\n", "\n\t\n\n")
            + "\t\n",
        ),
        ("a.tsv", unicodedata.normalize("NFD", CLEAN)),
        ("a.tsv", CLEAN.replace('"', '""""').replace("\n", "\r\n")),
        ("a.tsv", '"form"\t"pos"\n"schön"\t"ADJD"\n""""\t"$("\n\n","\t"$,"\n'),
        ("a.csv", CLEAN),
        ("a.csv", "sep=;\n" + CLEAN.replace("\t", ";")),
        ("a.csv", 'form,pos,\nschön,ADJD,\n"""",$(,\n,,\n",","$,",\n'),
    ],
)
def test_table_as_people_save_it_reads_like_a_clean_one(name, data):
    assert as_tsv(read(data, name)) == CLEAN


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.tsv", "form\tpos\na\tb\tc\n", "line 2: this row has 3 cells"),
        ("a.tsv", "form\tpos\n\na\tb\n\tc\n", "line 4: this row has values but no form"),
        ("a.tsv", "a\tb\n", "no row names the columns"),
        ("a.tsv", "form\tpos\tPOS\n", "two columns"),
        ("a.tsv", "form\tpos\tpos_conf\na\tb\thigh\n", "line 2: the confidence"),
        ("a.txt", b"gut\nsch\xf6n", "line 2: this is not UTF-8"),
        ("a.txt", "x" * 600, "longer than"),
        ("a.txt", " \n", "no text"),
        ("a.xml", "<html/>", "root element <html>"),
        ("a.xml", "<TEI><text>\n<p>cut", "line 2: this is not well-formed"),
        (
            "a.xml",
            '<!DOCTYPE TEI [<!ENTITY e SYSTEM "other.txt">]><TEI><text>&e;</text></TEI>',
            "entities from other files",
        ),
        ("a.xml", "<TEI>" + "<a>" * 999 + "</a>" * 999 + "</TEI>", "depth"),
        (
            "a.xml",
            '<!DOCTYPE TEI [<!ENTITY a0 "ha">'
            + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 9}">' for n in range(12))
            + "]><TEI>&a12;</TEI>",
            "not well-formed",
        ),
        ("a.xlsx", "form", "not an Excel workbook"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_file_is_refused_with_its_place(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read(data, name)


def test_archive_that_unpacks_to_too_much_is_refused():
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("a.txt", b" " * 30_000_000)
    with pytest.raises(InputError, match="unpacks to 30 MB"):
        list(bundle.read_all([("a.zip", packed.getvalue())], ReadOptions()))


def test_formulas_stay_text_in_spreadsheets_and_tsv_is_never_escaped():
    document = Document([Sentence(["=ge"])])
    cell = openpyxl.load_workbook(BytesIO(formats.write(document, "xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == ("=ge", "s")
    assert b'"\'=ge"' in formats.write(document, "csv")
    assert as_tsv(document) == "form\n=ge\n"


def test_word_document_is_read_with_its_changes_accepted_and_its_tables():
    file = docx.Document()
    paragraph = file.add_paragraph("Der ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>Hund</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>Ritter.</w:t></w:r></w:ins>"))
    file.add_table(1, 1).cell(0, 0).text = "Zelle"
    file.save(output := BytesIO())
    assert forms_of(read(output.getvalue(), "a.docx")) == [["Der", "Ritter", "."], ["Zelle"]]


@pytest.mark.parametrize("kind", ["text", "docx"])
def test_reading_text_is_in_norms(kind):
    document = Document([Sentence(["Vnd", "ſo", "."], {"norm": ["Und", "so", ""]})])
    assert forms_of(read(formats.write(document, kind), format=kind)) == [["Und", "so", "."]]


def test_conllu_passes_the_validator_and_another_reader(tmp_path):
    document = Document(texts.sentences(3))
    document.sentences[0].columns["pos_conf"] = ["0.5"] * len(document.sentences[0])
    (file := tmp_path / "a.conllu").write_bytes(formats.write(document, "conllu"))
    subprocess.run([sys.executable, "-m", "udtools.cli", "--lang", "ud", "--level", "1", file], check=True)
    token = conllu.parse(file.read_text())[0][0]
    assert (token["xpos"], token["misc"]["PosConf"], token["misc"]["Morph"]) == ("ART", "0.5", "Nom.Sg")


def test_vertical_keeps_structure_tags_and_further_columns():
    text = '<text id="a">\n<s type="q">\n<q>\nJa\tITJ\tja\tx\n</q>\n<\t$(\t<\ty\n</s>\n</text>\n'
    assert formats.write(read(text, "a.tt"), "vertical").decode() == text


def test_cora_annotates_the_modern_tokens_and_keeps_the_rest():
    text = (
        '<text><layoutinfo><page id="p" no="4" side="r" range="c"/><column id="c" range="l"/>'
        '<line id="l" name="9" range="d"/></layoutinfo>'
        '<token><tok_dipl id="d" utf="ſoltu"/><tok_anno utf="ſolt"><infl tag="Sg"/><pos_gen '
        'tag="VM"/></tok_anno><tok_anno utf="u"/></token></text>'
    )
    document = read(text, "a.xml")
    assert as_tsv(document) == "form\tmorph\tpos_gen\tdipl\nſolt\tSg\tVM\tſoltu\nu\t_\t_\t_\n"
    assert document.sentences[0].columns["\tpage"] == ["4r", "4r"]
    document.sentences[0].columns["morph"][1] = "Pl"
    assert (
        text.replace('"u"/>', '"u"><infl tag="Pl"/></tok_anno>') in formats.write(document, "cora").decode()
    )


def test_pages_make_one_document_in_reading_order():
    def page(*regions):
        order = "".join(
            f'<RegionRefIndexed index="{-i % 9}" regionRef="r{i}"/>' for i in range(1, len(regions) + 1)
        )
        body = "".join(
            f'<TextRegion id="r{i}" type="{kind}"><TextLine><TextEquiv><Unicode>{text}</Unicode>'
            "</TextEquiv></TextLine></TextRegion>"
            for i, (kind, text) in enumerate(regions, 1)
        )
        return (
            f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
            f"{body}</Page></PcGts>"
        ).encode()

    files = [
        ("p10.xml", page(("paragraph", "dert."))),
        ("p2.xml", page(("catch-word", "dert"), ("paragraph", "veren⸗"), ("paragraph", "Nicht"))),
    ]
    [(_, document)] = bundle.read_all(files, ReadOptions())
    assert forms_of(document) == [["Nicht", "verendert", "."]]


@pytest.mark.parametrize(
    "data",
    [
        "NN\tA noun, common\n$,\tComma\n",
        "\ufeffTags\r\n\r\nTAG;Definition\r\nNN;A noun, common\r\n$,;Comma\r\n",
        'NN,"A noun, common"\n"$,",Comma\n',
    ],
)
def test_tagset_file(data):
    assert lists.read_tagset(data.encode(), "a.csv") == {"NN": "A noun, common", "$,": "Comma"}
