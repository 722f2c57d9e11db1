from playwright.sync_api import expect

from tests import texts


def test_planted_mistakes_are_listed_and_fixed_or_dismissed_for_good(page, lead):
    text = (
        texts.tsv(80, ["pos"]).replace("\nvnd\tKON", "\nvnd\tNN", 1).replace("lacht\tVVFIN", "lacht\tART", 1)
    )
    page.goto(f"/projects/{(project := lead.project(text, layers=['pos']))}/mistakes/")
    page.get_by_role("button", name="Look for mistakes").click()
    expect(page.locator("td.keyword")).to_have_count(2, timeout=90_000)
    page.locator("tr", has=page.get_by_role("link", name="vnd")).get_by_role("button", name="Fix").click()
    page.get_by_role("button", name="Dismiss").click()
    lead.finished(project, lead.api("POST", f"{project}/jobs/", kind="mistakes"))
    page.reload()
    expect(page.get_by_text("Still open: 0")).to_be_visible()
    exported = lead.export(project)
    assert "\nvnd\tNN" not in exported
    assert "lacht\tART" in exported
