import subprocess
import sys
from pkgutil import resolve_name
from urllib.parse import urlparse

import pytest
from playwright.sync_api import expect

from contextmem.core.compiled import is_missing
from contextmem.core.errors import APOLOGY
from contextmem.precompile import LATE_KERNELS
from tests import driving
from tests.conftest import unavailable

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        unavailable("no Chromium on PATH; install it, or set CHROMIUM to its path")
    with driving.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    # Or the first tests would have to share their timeouts with the compiler.
    for package, kernel in LATE_KERNELS.items():
        if is_missing(resolve_name(kernel)):
            subprocess.run([sys.executable, "-m", "contextmem.precompile", package], check=True)
    with driving.serve() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens pages. Afterwards, none may have had an error or asked anything of another machine."""
    pages = []
    trouble = []

    def check(request):
        if urlparse(request.url).hostname not in ("127.0.0.1", None):
            trouble.append(request.url)

    def visit(path="", before=None, **options):
        page = driving.new_page(browser, **options)
        pages.append(page)
        page.context.on("request", check)
        page.on("pageerror", lambda error: trouble.append(error))
        if before:
            before(page)
        page.goto(path if "://" in path else f"{server.url}/{path}")
        if "://" not in path:
            driving.settle(page)
        return page

    yield visit
    for page in pages:
        trouble += page.get_by_test_id("stException").all_inner_texts()
        trouble += page.get_by_text(APOLOGY).all_inner_texts()
        page.context.close()
    assert not trouble
