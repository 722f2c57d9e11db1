"""The editor as a person at the keyboard uses it."""

from playwright.sync_api import expect


class Editor:
    def __init__(self, page):
        self.page, self.keys = page, page.keyboard

    def open(self, project, queue="read"):
        self.page.goto(f"/projects/{project}/queues/{queue}/")
        expect(self.page.locator(".cell:focus")).to_have_count(1)
        return self

    def cell(self, form, layer="pos"):
        name = {"pos": "tag"}.get(layer, layer)
        return self.page.get_by_label(f"{form}: {name}", exact=True).first

    def shows(self, text):
        expect(self.page.locator("#sentence .form")).to_have_text(text.split())

    def type(self, form, value, layer="pos"):
        self.go_to(form, layer)
        self.keys.type(value)

    def go_to(self, form, layer="pos"):
        self.page.evaluate("document.activeElement.blur()")
        self.cell(form, layer).click()

    def press_and_wait(self, key):
        """Until the sentence on the screen has been replaced."""
        self.page.locator("#sheet > :last-child").evaluate("element => element.dataset.stale = 1")
        self.keys.press(key)
        expect(self.page.locator("[data-stale]")).to_have_count(0)

    def confirm(self):
        self.press_and_wait("Enter")
