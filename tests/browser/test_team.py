from playwright.sync_api import expect

from tests import texts
from tests.browser.editor import Editor


def test_two_annotators_disagree_and_a_reviewer_settles_by_keyboard(page, open_page, lead):
    project = lead.project("Ritter lacht", layers=["pos"])
    page.goto(f"/projects/{project}/team/")
    page.get_by_label("Percent of sentences").fill("100")
    page.get_by_role("button", name="Save").click()
    for tag in "NN", "NE":
        editor = Editor(open_page(lead.invite(project, 2))).open(project)
        expect(editor.cell("Ritter")).to_have_value("")
        editor.type("Ritter", tag)
        editor.type("lacht", "VVFIN")
        editor.confirm()
        expect(editor.page.get_by_text("nothing left for you")).to_be_visible()
    assert "VVFIN" not in lead.export(project)
    page.goto(f"/projects/{project}/review/")
    expect(page.locator("[type=radio]:focus")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Choose a value")
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("no disagreement")).to_be_visible()
    assert lead.export(project) == "form\tpos\nRitter\tNE\nlacht\tVVFIN\n"
    page.goto(f"/projects/{project}/dashboard/")
    expect(page.locator("table.compact td", has_text="0.333")).to_be_visible()


def test_challengers_are_trained_and_judged_and_a_version_can_be_pinned(page, lead):
    lead.trained(project := lead.project(texts.tsv(50, ["pos"]), layers=["pos"]))
    page.goto(f"/projects/{project}/models/")
    page.get_by_role("button", name="Try other methods now").click()
    row = page.locator("tr", has_text="reads whole sentences")
    expect(row).to_contain_text("not clearly better", timeout=180_000)
    expect(row).to_contain_text("for Glossator’s own")
    page.get_by_role("button", name="Pin").click()
    expect(page.locator(".status")).to_contain_text("pinned")
