from playwright.sync_api import expect


def test_ctrl_z_takes_back_an_edit_and_then_the_save_which_the_model_forgets(editor, lead):
    editor.open(project := lead.project("Ritter xaz lacht. Hund xaz ruft.", layers=["norm"]))
    editor.type("xaz", "etwas", "norm")
    editor.confirm()
    expect(editor.cell("xaz", "norm")).to_have_value("etwas")
    editor.type("ruft", "falsch", "norm")
    editor.keys.press("Control+z")
    expect(editor.cell("ruft", "norm")).to_have_value("ruft")
    editor.press_and_wait("Control+z")
    editor.shows("Ritter xaz lacht .")
    assert "etwas" not in lead.export(project)
    lead.trained(project)
    editor.page.reload()
    expect(editor.cell("xaz", "norm")).to_have_value("xaz")


def test_older_bulk_edit_is_undone_on_its_own_and_names_what_it_left(editor, page, lead):
    project = lead.project("Ritter daz lacht. Hund daz ruft.", layers=["pos"])
    page.goto(f"/projects/{project}/concordance/?q=daz&value=PDS")
    page.get_by_role("button", name="all hits").click()
    page.get_by_role("button", name="Apply").click()
    editor.open(project).type("daz", "KOUS")
    editor.confirm()
    editor.press_and_wait("Alt+ArrowUp")
    editor.go_to("daz")
    expect(page.locator(".events li").first).to_contain_text("tag KOUSlead")
    expect(page.locator(".events li").last).to_contain_text("applied in bulk")
    page.goto(f"/projects/{project}/history/")
    page.locator("tr", has_text="corrected in bulk").get_by_role("button", name="Undo").click()
    expect(page.locator(".notice.warning")).to_contain_text("changed since (1): daz")
    assert [line for line in lead.export(project).splitlines() if "daz" in line] == ["daz\tKOUS", "daz\t_"]


def test_import_is_undone_and_redone(page, lead):
    page.goto(f"/projects/{(project := lead.project('Ein Satz.'))}/history/")
    for count in 0, 1:
        page.get_by_role("button", name="Undo").first.click()
        expect(page.locator("tbody tr")).to_have_count(count + 2)
        assert lead.api("GET", f"{project}/documents/")["count"] == count
