"""Driving pages without a browser."""

import json

from streamlit.testing.v1 import AppTest

from contextmem.spatial.data.saving import as_data
from contextmem.ui.browser_store import BrowserStore
from tests.conftest import ROOT


def _script(path):
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from contextmem.ui import shell

    # AppTest runs a temporary script, but links between pages resolve from app.py's folder.
    get_script_run_ctx().main_script_path = str(path.parent.parent / "app.py")
    pages = [st.Page(each, default=each == path) for each in sorted(path.parent.glob("*.py"))]
    shell.show(st.navigation(pages))


def open_page(name, own=(), **link):
    script = ROOT / "pages" / f"{name}.py"
    page = AppTest.from_function(_script, args=(script,), default_timeout=120)
    page.session_state["browser_store"] = store = BrowserStore(is_open=True)
    for subject in own:
        record = {"format": 1, "added": 0, "group": "mine", "name": subject.name}
        store.change({f"dots/{subject.name}": json.dumps(record | {"data": as_data(subject)})})
    page.query_params.update(link)
    page.run()
    assert not page.exception
    return page


def texts(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace(":gray[]", "")
