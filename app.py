"""The app's navigation. Start it with `streamlit run app.py` or `contextmem`."""

import streamlit as st

from contextmem.ui import shell
from contextmem.ui.routes import routes

# No Material icons here: Streamlit would fetch the current page's from Google, as a favicon.
PAGES = {
    "": {"explore": "Explore", "learn": "Learn", "play": "Play", "motor": "Motor learning"},
    "For the lab": {
        "compare": "Compare",
        "paper": "Paper",
        "questions": "Open questions",
        "data": "Data",
    },
}


def main() -> None:
    sections = {
        section: [st.Page(f"pages/{script}.py", title=title) for script, title in pages.items()]
        for section, pages in PAGES.items()
    }
    shell.show(st.navigation(sections, position="top"))


def warm_up() -> None:
    from contextmem.spatial.ui import player  # Slow to import, so not before the server listens.

    player.warm_up()


# With a function as the entry, a cold link to any page still goes through the navigation.
app = st.App(
    main, lifespan=shell.starting_with(warm_up), routes=routes(), on_script_error=shell.apologise
)
