import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.harness.waiting import PATIENCE

# Even headless, Chromium builds and animates its own toolbar, which costs more than the pages do.
FLAGS = [
    "--disable-gpu",
    "--kiosk",
    "--disable-features=InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxAimPopup,WebUIOmniboxPopup,"
    "WebUIReloadButton,PaintHolding,Translate,MediaRouter,OptimizationHints,HttpsUpgrades",
]


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test can start an event loop."""
    chromium = shutil.which("chromium")
    if chromium is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("the browser tests need chromium on PATH: run .ci/browser")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """The test fails if the script does, if the policy blocks anything, or if another host is asked."""
    context = browser.new_context(viewport={"width": 1100, "height": 700}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE * 1000)
    page, problems = context.new_page(), []

    def note_message(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            problems.append(message.text)

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:")):
            problems.append(request.url)

    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", note_message)
    page.on("request", note_request)
    yield page
    context.close()
    assert not problems
