import pytest
from jupyterlab_driver import CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the browser tests need Chromium, on the PATH or named by CHROMIUM")
    with chromium() as running:
        yield running
