import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.editor import Editor
from tests.server import Installation

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )


@pytest.fixture(scope="session")
def lead(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("installation"))
    yield installation.first_account(installation.serve())
    installation.stop()


@pytest.fixture
def open_page(browser):
    """Opens a browser for someone. A script error or a breach of the CSP fails the test."""
    contexts, errors = [], []

    def open_for(client, **options):
        contexts.append(
            context := browser.new_context(
                **{"base_url": client.url, "viewport": {"width": 1440, "height": 900}} | options
            )
        )
        context.set_default_timeout(60_000)
        context.add_cookies([{"name": c.name, "value": c.value, "url": client.url} for c in client.cookies])
        context.on("weberror", lambda error: errors.append(error.error))
        context.on(
            "console",
            lambda message: "Content Security Policy" in message.text and errors.append(message.text),
        )
        return context.new_page()

    yield open_for
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(open_page, lead):
    return open_page(lead)


@pytest.fixture
def editor(page):
    return Editor(page)
