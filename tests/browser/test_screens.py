"""Every screen passes axe-core, and fits a small window and 200% zoom."""

import os
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.editor import Editor
from tests.server import ROOT, Client

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
SCREENS = [
    *[
        "",
        "queues/read/",
        "queues/teach/",
        "queues/audit/",
        "sweep/",
        "review/",
        "concordance/",
        "concordance/?q=und",
    ],
    *[
        "words/",
        "history/",
        "notes/",
        "mistakes/",
        "dashboard/",
        "report/",
        "models/",
        "tagset/",
        "team/",
        "settings/",
    ],
    *["import/", "export/"],
]


@pytest.fixture(scope="module")
def busy(lead):
    """A project in which everything has happened once."""
    project = lead.project(
        (ROOT / "annotator/demo/rest.txt").read_text(), language="de", name="The miller and the scribe"
    )
    colleague = lead.invite(project, 2)
    for number in range(18):
        if number == 16:
            lead.api("PATCH", f"{project}/", double_share=1)
        for person in [lead, colleague][: 1 + (number >= 16)]:
            sentence = person.api("GET", f"{project}/queues/read/")
            tokens = [
                {"id": t["id"]} | {k: found[0][0] for k, found in t["suggestions"].items()}
                for t in sentence["tokens"]
            ]
            if number % 4 == 1 and person is lead:
                tokens[0]["pos"] = "PDS"
            person.api(
                "PUT", f"{project}/sentences/{sentence['id']}/", revision=sentence["revision"], tokens=tokens
            )
    lead.api("PATCH", f"{project}/", double_share=0)
    lead.post(f"/projects/{project}/tokens/{tokens[1]['id']}/comment/", text="Check against the print.")
    lead.finished(project, lead.api("POST", f"{project}/jobs/", kind="mistakes"))
    lead.trained(project)
    return project


def check(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.wait_for_timeout(400)
        page.screenshot(
            path=f"{folder}/{''.join(c if c.isalnum() else '-' for c in name)}.png", full_page=True
        )
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    problems = [
        (name, v["id"], v["nodes"][0]["html"][:150]) for v in found if v["impact"] in ("serious", "critical")
    ]
    for width in 1024, 512:  # The second is the first at 200% zoom.
        page.set_viewport_size({"width": width, "height": 700})
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            problems.append((name, f"scrolls sideways at {width}"))
    page.set_viewport_size({"width": 1440, "height": 900})
    return problems


@pytest.mark.parametrize(
    ("state", "scheme", "locale"), [("full", "light", "en"), ("full", "dark", "de"), ("empty", "light", "en")]
)
def test_project_screens(open_page, lead, request, state, scheme, locale):
    project = request.getfixturevalue("busy") if state == "full" else lead.project("")
    page, problems = open_page(lead, color_scheme=scheme, locale=locale), []
    for screen in SCREENS:
        assert page.goto(f"/projects/{project}/{screen}").status == 200
        problems += check(page, f"{state}-{scheme}-{screen}")
    assert not problems


def test_screens_that_take_steps_to_reach(page, open_page, lead, busy):
    problems = []
    for path in "/", "/projects/new/", "/account/", "/join/nothing/":
        page.goto(path)
        problems += check(page, path)
    for start, role, name in (
        ("", "link", "Text"),
        ("tagset/", "link", "ADV"),
        ("export/", "button", "Export"),
        ("concordance/?q=und&value=ADV", "button", "Preview for all hits"),
    ):
        page.goto(f"/projects/{busy}/{start}")
        page.get_by_role(role, name=name, exact=True).click()
        page.wait_for_load_state()
        problems += check(page, f"after-{name}")
    page.goto(f"/projects/{busy}/import/")
    page.get_by_label("Or paste a text").fill("Token\tPOS\tnote\nſo\tAV\tx\n")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Tags that the tagset does not have")).to_be_visible()
    problems += check(page, "preview")
    editor = Editor(page).open(busy)
    for key in "?", "Alt+e":
        editor.keys.press(key)
        problems += check(page, f"dialog-{key}")
        editor.keys.press("Escape")
    stranger = open_page(Client(lead.url))
    stranger.goto("/")
    assert not problems + check(stranger, "login")


def test_forty_tokens_with_four_layers_fit_on_the_screen(editor, lead):
    words = (ROOT / "annotator/demo/rest.txt").read_text().split()[:40]
    editor.open(
        lead.project(
            "form\n" + "\n".join(words),
            layers=["norm", "pos", "lemma", "morph"],
            language="gmh",
            tagset="hits",
        )
    )
    expect(editor.page.locator(".cell").last).to_be_in_viewport(ratio=1)


def test_api_docs_work_offline(page):
    page.goto("/api/docs/")
    expect(page.get_by_text("/api/v1/projects/").first).to_be_visible()
