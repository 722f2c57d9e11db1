from playwright.sync_api import expect

from tests import texts
from tests.browser.editor import Editor

TSV = "form\tpos\nſoltu\t_\nzu\tAPPR\nſamen\t_\ngen\tVVINF\n\nvnd\tKON\nlachen\t_\n"


def change(editor, form, key, text=None):
    editor.go_to(form)
    if text is None:
        return editor.press_and_wait(key)
    editor.keys.press(key)
    editor.page.locator("#change-text").fill(text)
    return editor.press_and_wait("Enter")


def test_tokens_are_split_joined_corrected_inserted_and_deleted(editor, lead):
    editor.open(project := lead.project(TSV, layers=["pos"]))
    change(editor, "ſoltu", "Alt+s", "ſolt u")
    change(editor, "zu", "Alt+j")
    change(editor, "u", "Alt+e", "du")
    editor.go_to("du")
    expect(editor.page.locator("#about")).to_contain_text("First written: ſoltu")
    change(editor, "gen", "Alt+i", "!")
    change(editor, "ſolt", "Alt+x")
    editor.shows("du zuſamen gen !")
    assert lead.export(project) == "form\tpos\ndu\t_\nzuſamen\t_\ngen\tVVINF\n!\t_\n\nvnd\tKON\nlachen\t_\n"


def test_sentences_are_split_and_joined_and_old_links_still_work(editor, lead):
    editor.open(project := lead.project(TSV, layers=["pos"]))
    second = lead.api("GET", f"{project}/sentences/")["results"][1]["id"]
    change(editor, "zu", "Alt+m")
    editor.page.goto(f"/projects/{project}/sentences/{second}/")
    editor.shows("ſoltu zu ſamen gen vnd lachen")
    editor.type("ſamen", "NN")
    change(editor, "ſamen", "Alt+b")
    editor.shows("ſoltu zu")
    editor.press_and_wait("Alt+ArrowDown")
    expect(editor.cell("ſamen")).to_have_value("NN")


def test_colleagues_open_editor_gets_a_conflict(editor, open_page, lead):
    project = lead.project(TSV, layers=["pos"])
    other = Editor(open_page(lead.invite(project, 2))).open(project)
    editor.page.goto(other.page.url)
    change(editor, "zu", "Alt+j")
    other.type("ſamen", "NN")
    other.confirm()
    expect(other.page.get_by_role("alert")).to_contain_text("nothing was saved")
    other.shows("ſoltu zuſamen gen")
    assert "NN" not in lead.export(project)


def test_boundaries_are_learned_from_confirmed_sentences(editor, lead):
    lines = [" ".join(sentence.forms[:-1]) for sentence in texts.sentences(20)]
    project = lead.project(
        "\n".join([*lines, "der hvnd lacht eyn ritter rvft", "der weyn bleybt"]),
        layers=["pos"],
        sentences="line",
    )
    for sentence in lead.api("GET", f"{project}/sentences/")["results"][:20]:
        lead.api(
            "PUT",
            f"{project}/sentences/{sentence['id']}/",
            revision=0,
            tokens=[{"id": t["id"], "pos": "XY"} for t in sentence["tokens"]],
        )
    lead.trained(project)
    expect(editor.open(project).page.locator(".token.opens .form")).to_have_text(["eyn"])
