"""Driving pages without a browser."""

from streamlit.testing.v1 import AppTest

from tests.conftest import ROOT


def _script(path):
    import streamlit as st

    from contextmem.ui import shell

    pages = [st.Page(each, default=each == path) for each in sorted(path.parent.glob("*.py"))]
    shell.show(st.navigation(pages))


def open_page(name, own=(), **link):
    page = AppTest.from_function(
        _script, args=(ROOT / "pages" / f"{name}.py",), default_timeout=120
    )
    page.session_state["own_subjects"] = {subject.name: subject for subject in own}
    page.query_params.update(link)
    page.run()
    assert not page.exception
    return page


def texts(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")
