import pytest

from tests.web.server import CHROMIUM, KEY, Web, chromium


@pytest.fixture(scope="package")
def web(daemon):
    with Web(daemon.socket) as running:
        yield running


# Playwright keeps an event loop running, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the review page was not tested: there is no chromium on PATH")
    pytest.importorskip("playwright.sync_api").expect.set_options(timeout=30_000)
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """A phone. Any error in a script, breach of the policy or request to another origin fails the test."""
    context = browser.new_context(viewport={"width": 390, "height": 844}, locale="en-GB", reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on(
        "console", lambda line: line.type == "error" and "Failed to load" not in line.text and faults.append(line.text)
    )
    page.on("request", lambda sent: ("//127.0.0.1:" not in sent.url or KEY in sent.url) and faults.append(sent.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def visit(page, web):
    """Opens the page with a person's own key, and goes to a tab."""

    def visit(person, tab=None):
        page.goto(f"{web.url}/#key={web.keys.issue(person.id)}")
        if tab:
            page.get_by_role("link", name=tab, exact=True).click()
        return page

    return visit
