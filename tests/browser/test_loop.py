"""From an empty installation to an export."""

import re

from playwright.sync_api import expect

from tests import texts
from tests.browser.editor import Editor
from tests.server import PASSWORD, Client, Installation

TEXT = "Der hvnd rvft vnd lacht. Der mvnd ſagt vnd bleybt. Eyn ritter lacht."


def test_newcomer_goes_from_the_first_link_to_an_export(open_page, tmp_path):
    installation = Installation(tmp_path / "new")
    try:
        server = installation.serve()
        page = open_page(Client(server.url))
        page.goto(link := re.search(r"http\S+", server.stdout.readline())[0])
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("link", name="New project").click()
        page.get_by_label("Name").fill("Fables")
        page.get_by_role("button", name="Create the project").click()
        page.get_by_label("Or paste a text").fill(TEXT)
        page.get_by_role("button", name="Preview").click()
        expect(page.locator(".sample li")).to_have_count(3)
        page.get_by_role("button", name="Import", exact=True).click()
        page.get_by_role("link", name="Read", exact=True).click()
        editor = Editor(page)
        expect(editor.cell("vnd", "norm")).to_have_value("und")
        expect(editor.cell("vnd")).to_have_value("KON")
        editor.type("vnd", "unde", "norm")
        editor.type("vnd", "kous")
        editor.confirm()
        editor.shows("Der mvnd ſagt vnd bleybt .")
        expect(editor.cell("vnd", "norm")).to_have_value("unde")
        expect(editor.cell("vnd")).to_have_value("KOUS")
        page.get_by_role("link", name="Fables").click()
        expect(page.locator("svg.chart")).to_be_visible()
        page.get_by_role("link", name="Export").click()
        page.get_by_label("completed by the model").check()
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        exported = download.value.path().read_text()
        assert "\nvnd\tunde\t_\tKOUS\t_\n" in exported
        assert re.search(r"\nvnd\tunde\t0\.\d+\tKOUS\t0\.\d+\n", exported)
        assert page.goto(link).status == 404
    finally:
        installation.stop()


def test_usual_correction_takes_a_digit_and_a_right_sentence_only_enter(editor, lead):
    project = lead.project(texts.tsv(30, ["norm", "pos"]))
    lead.api("POST", f"{project}/documents/", text="der hvnd lacht. eyn weyn bleybt.")
    lead.trained(project)
    editor.open(project).confirm()
    editor.keys.press("ArrowRight")
    editor.go_to("weyn")
    second = editor.page.locator("#candidates span").nth(1).inner_text()
    editor.keys.press("2")
    editor.confirm()
    assert lead.export(project).endswith(
        f"lacht\tlacht\tVVFIN\n.\t.\t$.\n\neyn\tein\tART\nweyn\twein\t{second}\nbleybt\tbleibt\tVVFIN\n.\t.\t$.\n"
    )


def test_tab_and_arrows_move_between_values(editor, lead):
    editor.open(lead.project(TEXT))
    for key, form, layer in (
        ("ArrowDown", "Der", "pos"),
        ("ArrowRight", "hvnd", "pos"),
        ("Tab", "rvft", "norm"),
        ("Shift+Tab", "hvnd", "pos"),
    ):
        editor.keys.press(key)
        expect(editor.cell(form, layer)).to_be_focused()
    editor.keys.press("Escape")
    expect(editor.page.get_by_role("button", name="Confirm")).to_be_focused()
    editor.keys.press("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Pick a candidate")


def test_correcting_a_norm_refreshes_the_untouched_suggestions(editor, lead):
    editor.open(lead.project("Er ſprach xq.", language="de"))
    editor.type("Er", "ADV")
    editor.type("xq", "nicht", "norm")
    editor.keys.press("ArrowRight")
    editor.keys.press("ArrowDown")
    expect(editor.cell("xq")).to_have_value("PTKNEG")
    expect(editor.cell("Er")).to_have_value("ADV")


def test_unsent_edits_survive_a_lost_connection_a_reload_and_a_login(open_page, lead):
    project = lead.project(TEXT)
    colleague = lead.invite(project, 2)
    page = open_page(colleague)
    editor = Editor(page).open(project)
    editor.type("hvnd", "Hund", "norm")
    page.context.set_offline(True)
    editor.keys.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.context.clear_cookies(name="sessionid")
    editor.keys.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("logged out")
    page.reload()
    page.get_by_label("Username").fill(colleague.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(editor.cell("hvnd", "norm")).to_have_value("Hund")
    editor.confirm()
    assert "hvnd\tHund" in lead.export(project)


def test_second_tab_cannot_overwrite_the_first(editor, open_page, lead):
    project = lead.project(TEXT)
    other = Editor(open_page(lead)).open(project)
    editor.open(project).type("hvnd", "NN")
    editor.confirm()
    other.type("hvnd", "NE")
    other.confirm()
    expect(other.page.get_by_role("alert").locator("tbody td")).to_have_text(["hvnd", "tag", "NN", "NE"])
    assert "\tNN\n" in lead.export(project)
    other.confirm()
    assert "\tNE\n" in lead.export(project)


def test_old_unsent_edit_shows_what_was_confirmed_meanwhile(editor, open_page, lead):
    editor.open(project := lead.project(TEXT)).type("hvnd", "Hund", "norm")
    other = Editor(open_page(lead)).open(project)
    other.type("hvnd", "Hunt", "norm")
    other.confirm()
    editor.page.reload()
    expect(editor.page.get_by_role("alert")).to_contain_text("hvnd: Hunt → Hund")


def test_lead_adds_an_unknown_tag_with_a_second_enter(editor, lead):
    project = lead.project(TEXT, tagset="")
    editor.open(project).type("vnd", "CONcoo")
    editor.keys.press("Enter")
    expect(editor.page.get_by_role("alert")).to_contain_text("Press Enter again")
    editor.confirm()
    expect(editor.cell("vnd")).to_have_value("CONcoo")


def test_sweep_accepts_all_but_what_is_struck_out(page, lead):
    project = lead.project(texts.tsv(150, ["pos"]), layers=["pos"])
    lead.api("POST", f"{project}/documents/", text="der hvnd lacht. eyn weyn bleybt.")
    lead.trained(project)
    page.goto(f"/projects/{project}/sweep/")
    page.locator(".token", has_text="hvnd").locator("label").click()
    page.get_by_role("button", name="Accept these").click()
    expect(page.get_by_text("not sure enough")).to_be_visible()
    assert "\nder\tART\nhvnd\t_\nlacht\tVVFIN\n" in lead.export(project)
    page.goto(f"/projects/{project}/notes/")
    expect(page.locator("tr", has_text="hvnd")).to_contain_text("struck out: NN")


def test_first_click_on_the_cell_with_the_cursor_selects_its_value(editor, lead):
    editor.open(lead.project("Ritter lacht", layers=["norm"]))
    expect(editor.cell("Ritter", "norm")).to_be_focused()
    editor.cell("Ritter", "norm").click()
    editor.page.keyboard.type("dez")
    expect(editor.cell("Ritter", "norm")).to_have_value("dez")


def test_long_morph_is_shown_in_short_but_saved_in_full(editor, lead):
    morph = "Case=Nom|Number=Sing|Poss=Yes"
    project = lead.project(f"form\tpos\tmorph\nder\tART\t_\nHund\tNN\t{morph}\n", layers=["norm", "morph"])
    editor.open(project)
    expect(editor.cell("Hund", "morph")).to_have_value("Nom.Sing.Poss")
    editor.cell("Hund", "morph").click()
    expect(editor.cell("Hund", "morph")).to_have_value(morph)
    editor.cell("der", "norm").click()
    expect(editor.cell("Hund", "morph")).to_have_value("Nom.Sing.Poss")
    editor.confirm()
    expect(editor.page.get_by_text("nothing left for you")).to_be_visible()
    assert morph in lead.export(project)


def test_audit_shows_no_value(editor, lead):
    editor.open(lead.project(texts.tsv(5, ["norm", "pos"])), "audit")
    assert {cell.input_value() for cell in editor.page.locator(".cell").all()} == {""}
    assert '"offers": {}' in editor.page.content()


def test_demo_opens_with_suggestions(editor):
    editor.page.goto("/")
    editor.page.get_by_role("button", name="Try the demo").click()
    expect(editor.page.get_by_text("Its opening is model-labelled")).to_be_visible()
    editor.page.get_by_role("link", name="Read", exact=True).click()
    expect(editor.cell("ſchreiben", "norm")).to_have_value("schreiben")
