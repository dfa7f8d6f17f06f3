import pytest

from tests.browser.conftest import browser  # noqa: F401


@pytest.fixture
def page(browser):  # noqa: F811
    with browser.new_context(viewport={"width": 1400, "height": 1600}) as context:
        yield context.new_page()
