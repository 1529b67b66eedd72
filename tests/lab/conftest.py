import importlib.util
import os

import pytest

from benchmarks.browser import find_chromium, running_chromium, running_lab
from tests.lab.user import PATIENCE, User


def require(is_there, reason):
    if not is_there:
        (pytest.fail if os.environ.get("VEREDA_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="package")
def address():
    for module in ("fastapi", "uvicorn"):
        require(importlib.util.find_spec(module), "the lab's tests need the 'lab' extra")
    with running_lab() as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    require(importlib.util.find_spec("playwright"), "the browser tests need Playwright")
    require(find_chromium(), "the browser tests need Chromium on the PATH")
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, address, tmp_path):
    """Opens the lab in a new profile. Any console error or outside request fails the test."""
    contexts, faults = [], []

    def open_lab(url=address, **settings):
        defaults = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
        context = browser.new_context(**{"locale": "en-US", **defaults, **settings})
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda line: line.type == "error" and faults.append(line.text))
        context.on("weberror", lambda event: faults.append(event.error.stack))
        context.on("request", lambda sent: address[:-1] in sent.url or faults.append(sent.url))
        page = context.new_page()
        page.goto(url)
        return User(page, tmp_path).wait()

    yield open_lab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def user(visit):
    return visit()
