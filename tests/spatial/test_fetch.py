import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import contextmem as cm
from contextmem import InputError
from contextmem.spatial.data import published
from contextmem.spatial.data.defaults import default_source
from tests.ui.pages import open_page, texts


@pytest.fixture
def source(reference, tmp_path, monkeypatch):
    """A folder that a loopback server offers in place of the authors' repository."""
    folder = tmp_path / "source"
    shutil.copytree(reference / "robbins2014", folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(published, "SOURCE", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("CONTEXTMEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder, server
    server.shutdown()
    server.server_close()


def default_origin():
    return next(iter(cm.load(default_source()).values())).origin


def test_fetching_makes_the_real_subjects_the_default_and_repairs_damage(source):
    assert default_origin() == "simulated"
    cache = published.fetch()
    assert default_origin() == "real"
    (cache / "dots2014_recall.csv").write_text("damaged")
    assert default_origin() == "simulated"
    published.fetch()
    assert default_origin() == "real"


def test_a_bad_hash_is_refused(source):
    (source[0] / "dots2014_prediction.csv").write_text("something else")
    with pytest.raises(InputError, match=r"hash.*by hand"):
        published.fetch()
    assert not published.fetched()


def test_the_button_switches_to_subject_4(source):
    page = open_page("explore")
    next(b for b in page.button if "real subjects" in b.label).click().run()
    assert page.query_params["subject"] in ("4", ["4"])
    assert open_page("explore").selectbox("control_subject").value == "4"


def test_with_no_network_the_app_says_so_and_carries_on(source):
    source[1].shutdown()
    source[1].server_close()
    page = open_page("explore")
    next(b for b in page.button if "real subjects" in b.label).click().run()
    assert "could not be reached. To add the data by hand" in texts(page.error)
    assert page.selectbox("control_subject").value == "simulated-1"
    assert not page.exception


def test_each_failure_names_its_true_cause(source, monkeypatch, tmp_path):
    def fails_with(cause):
        with pytest.raises(InputError, match=cause):
            published.fetch()

    with monkeypatch.context() as patch:  # Our own plain server cannot make a secure connection.
        patch.setattr(published, "SOURCE", published.SOURCE.replace("http", "https"))
        fails_with("secure connection")
    with monkeypatch.context() as patch, socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        patch.setenv("http_proxy", f"http://127.0.0.1:{not_listening.getsockname()[1]}")
        patch.setenv("no_proxy", "")
        patch.delenv("NO_PROXY", raising=False)
        fails_with("proxy")
    with monkeypatch.context() as patch:
        (tmp_path / "file").touch()
        patch.setenv("CONTEXTMEM_CACHE", str(tmp_path / "file" / "cache"))
        fails_with("cannot be written")
    (source[0] / "dots2014_recall.csv").unlink()
    fails_with("answered 404")
