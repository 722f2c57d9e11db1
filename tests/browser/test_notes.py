from playwright.sync_api import expect


def test_unsure_token_is_not_learned_and_all_that_is_open_is_listed(editor, page, lead):
    editor.open(project := lead.project("Ritter xaz lacht. Hund xaz ruft. Das Ende.", layers=["norm"]))
    editor.type("xaz", "etwas", "norm")
    editor.press_and_wait("Alt+u")
    editor.keys.press("Alt+c")
    expect(page.locator("#comment")).to_be_focused()
    editor.keys.type("Is this <b>Latin</b>?\n")
    expect(page.locator(".comment")).to_contain_text("Is this <b>Latin</b>?")
    editor.confirm()
    expect(editor.cell("xaz", "norm")).to_have_value("xaz")
    editor.press_and_wait("Alt+k")
    editor.shows("Das Ende .")
    editor.open(project).shows("Das Ende .")
    page.goto(f"/projects/{project}/notes/")
    expect(page.locator("td.prose")).to_have_text(["skipped", "Is this <b>Latin</b>?"])
    expect(page.locator(".unsure-list td.keyword")).to_have_text(["xaz"])
    page.get_by_role("button", name="Close").first.click()
    expect(page.locator("td.prose")).to_have_count(1)
    editor.open(project).shows("Hund xaz ruft .")
