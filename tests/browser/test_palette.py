from playwright.sync_api import expect


def test_palette_holds_the_texts_own_characters_and_types_them(editor, page, lead):
    editor.open(lead.project("ſo guͦt ꝛ."))
    expect(page.locator(".palette button")).to_have_text(["ſ", "◌ͦ", "ꝛ"])
    editor.type("ſo", "al", "norm")
    editor.keys.press("Alt+p")
    editor.keys.press("Enter")
    editor.keys.type("o")
    page.get_by_role("button", name="latin small letter r rotunda").click()
    expect(editor.cell("ſo", "norm")).to_have_value("alſoꝛ")
    editor.keys.press("Alt+e")
    page.get_by_role("dialog").get_by_role("button", name="combining latin small letter o").click()
    editor.press_and_wait("Enter")
    editor.shows("ſoͦ guͦt ꝛ .")
