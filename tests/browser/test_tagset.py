from playwright.sync_api import expect

TSV = "form\tpos\na\tN1\nb\tN2\nc\tV\n\nd\t_\n"


def edit(page, project, tag):
    page.goto(f"/projects/{project}/tagset/")
    page.get_by_role("link", name=tag, exact=True).click()


def test_tags_are_renamed_merged_and_retired_after_a_preview(editor, page, lead):
    project = lead.project(TSV, layers=["pos"], tagset="")
    for old, effect in ("N1", "will be renamed N"), ("N2", "will be merged into N"):
        edit(page, project, old)
        page.get_by_label("Tag", exact=True).fill("N")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_contain_text(effect)
        assert old in lead.export(project)
        page.get_by_role("button", name="Apply").click()
    edit(page, project, "V")
    page.get_by_label("Retired").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Apply").click()
    assert lead.export(project) == TSV.replace("N1", "N").replace("N2", "N")
    lead.trained(project)
    expect(editor.open(project).page.locator("#candidates span")).to_have_text(["N"])


def test_added_and_imported_tags_show_their_guidelines_in_the_editor(editor, page, lead):
    page.goto(f"/projects/{(project := lead.project('Ein Satz.', layers=['pos'], tagset=''))}/tagset/")
    page.get_by_label("Tag", exact=True).fill("X")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("File").set_input_files(
        {"name": "tags.csv", "mimeType": "text/csv", "buffer": b"Tag;Definition\r\nNOMcom;Common noun\r\n"}
    )
    page.get_by_role("button", name="Import tags").click()
    expect(page.locator("td.pos")).to_have_text(["NOMcom", "X"])
    edit(page, project, "NOMcom")
    page.get_by_label("Guideline").fill("Also nominalized infinitives.")
    page.get_by_role("button", name="Save").click()
    editor.open(project)
    expect(page.locator("#guidelines")).to_be_attached()
    editor.type("Satz", "nom")
    expect(page.locator("aside")).to_contain_text("Common noun")
    expect(page.locator("aside")).to_contain_text("Also nominalized infinitives.")
