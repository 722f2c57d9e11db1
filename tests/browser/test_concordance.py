from playwright.sync_api import expect

from tests import texts


def search(page, query):
    page.get_by_label("Search for").fill(query)
    page.get_by_role("button", name="Search").click()
    return page.locator("td.keyword")


def test_search_finds_variants_sorts_and_downloads(page, lead):
    page.goto(f"/projects/{lead.project('c vnd z. b vn̄ y. a unnd x. ſo =ge hund.')}/concordance/")
    expect(search(page, "und")).to_have_text(["vnd", "vn̄", "unnd"])
    page.get_by_label("Sort by").select_option("left context")
    expect(page.locator("td.keyword")).to_have_text(["unnd", "vn̄", "vnd"])
    expect(page.locator(".counts dd").first).to_contain_text("vn̄ 1")
    expect(search(page, "SO")).to_have_text(["ſo"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as a table").click()
    assert '"ſo","\'= ge hund."' in download.value.path().read_text()


def test_sequence_runs_over_suggested_values_too(editor, page, lead):
    project = lead.project(texts.tsv(40), layers=["pos", "lemma"])
    lead.api("POST", f"{project}/documents/", text="eyn alte hvnd lacht. eyn hvnd rvft.")
    lead.trained(project)
    page.goto(f"/projects/{project}/concordance/?state=suggested&focus=2")
    expect(search(page, "tag:ART tag:ADJ* lemma:hund")).to_have_text(["alte"])
    page.locator("td.keyword a").click()
    expect(editor.cell("alte")).to_be_focused()
