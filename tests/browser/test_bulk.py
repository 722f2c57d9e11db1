from playwright.sync_api import expect

from tests import texts
from tests.browser.editor import Editor


def test_ticked_hits_are_previewed_and_changed(page, lead):
    project = lead.project("a daz b. c daz d. e daz f.", layers=["pos"])
    page.goto(f"/projects/{project}/concordance/?q=daz")
    page.get_by_label("Tick all").check()
    page.get_by_role("checkbox", name="daz").nth(1).uncheck()
    page.get_by_label("Set the tag to").fill("KOUS")
    page.get_by_role("button", name="ticked hits").click()
    expect(page.get_by_text("Tokens that would change: 2.")).to_be_visible()
    assert "KOUS" not in lead.export(project)
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("td .confirmed")).to_have_text(["KOUS", "KOUS"])


def test_anothers_value_is_overwritten_only_on_purpose(open_page, lead):
    project = lead.project("form\tpos\ndaz\tART\ndaz\t_\n", layers=["pos"])
    page = open_page(lead.invite(project, 2))
    for overwrite, expected in (False, "daz\tART\ndaz\tPDS"), (True, "daz\tPDS\ndaz\tPDS"):
        page.goto(f"/projects/{project}/concordance/?q=daz&value=PDS")
        page.get_by_role("button", name="all hits").click()
        page.get_by_label("Also overwrite").set_checked(overwrite)
        page.get_by_role("button", name="Apply").click()
        expect(page.get_by_text("Tokens changed: 1.")).to_be_visible()
        assert expected in lead.export(project)


def test_correction_offers_the_other_occurrences_with_similar_contexts_first(page, lead):
    project = lead.project(texts.tsv(20, ["pos"]), layers=["pos"])
    lead.api("POST", f"{project}/documents/", text="eyn xaz lacht. ritter vnd xaz. eyn xaz lacht wol.")
    lead.trained(project)
    editor = Editor(page).open(project)
    editor.type("xaz", "FM")
    editor.confirm()
    expect(page.locator(".offer").first).to_contain_text("Other occurrences without that value: 2")
    page.keyboard.press("Alt+o")
    expect(page.locator("td.right").first).to_contain_text("lacht wol")
    expect(page.get_by_label("Set the tag to")).to_have_value("FM")


def test_word_list_settles_a_form_with_one_decision(page, lead):
    project = lead.project("a vnd b vnd c vnd d.", layers=["norm"])
    page.goto(f"/projects/{project}/words/")
    page.get_by_role("textbox").first.fill("und")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("link", name="vnd")).to_have_count(0)
    assert lead.export(project).count("vnd\tund") == 3
