import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

import contextmem as cm

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT.parent / "shared" / "data"
RELEASED = ROOT / "tests" / "released"

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")


def unavailable(reason):
    """Skip on a user's machine. CI installs what the tests need, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@contextmanager
def refused(pattern):
    """`pattern` is in the command's wording. The library's must name none of its flags."""
    with pytest.raises(cm.InputError) as refusal:
        yield refusal
    assert re.search(pattern, refusal.value.for_command())
    assert not re.search(r" --\w", str(refusal.value))


@pytest.fixture(scope="session", autouse=True)
def no_outside_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CONTEXTMEM_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("CONTEXTMEM_CLASSES", str(tmp_path_factory.mktemp("classes")))
        patch.delenv("CONTEXTMEM_DATA", raising=False)
        yield


@pytest.fixture(autouse=True)
def main_module_is_restored(monkeypatch):
    """Streamlit's AppTest leaves its script as __main__, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(scope="session")
def reference():
    if not REFERENCE.is_dir():
        pytest.skip("the reference data, which may not be redistributed, is not in ../shared/data")
    return REFERENCE


@pytest.fixture(scope="session")
def real(reference):
    return cm.load(reference / "robbins2014")


@pytest.fixture(scope="session")
def simulated():
    return cm.load(ROOT / "sample_data")


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return tmp_path / name

    return write
