from playwright.sync_api import expect

TEI = """<TEI><text><body><pb n="7r"/>
<l n="12"><w norm="und" pos="KON">vnd</w> <w norm="sprach" pos="VVFIN">ſprach</w><pc>.</pc></l>
<l n="13"><w>Der</w> <w>hvnd</w> <w>lief</w><pc>.</pc></l></body></text></TEI>"""


def test_document_reads_with_its_lines_in_forms_or_norms_and_opens_the_editor(editor, page, lead):
    project = lead.project("")
    lead.api("POST", f"{project}/documents/", text=TEI, format="tei", title="Edition")
    lead.trained(project)
    page.goto(f"/projects/{project}/")
    page.get_by_role("link", name="Edition").click()
    expect(page.locator(".edition p")).to_have_text(["7r", "12vnd ſprach.", "13Der hvnd lief."])
    expect(page.locator(".edition .confirmed")).to_have_text(["vnd", "ſprach", "."])
    page.get_by_role("link", name="normalized").click()
    expect(page.locator(".edition p").nth(1)).to_have_text("12und sprach.")
    page.get_by_role("link", name="by confidence").click()
    expect(page.locator(".edition [class^=sure-]")).to_have_count(4)
    page.locator(".edition a").last.click()
    editor.shows("Der hvnd lief .")
    expect(page.locator(".source")).to_contain_text("page 7r, line 13")
