"""The app's navigation. Start it with `streamlit run app.py` or `contextmem`."""

import streamlit as st

from contextmem.spatial.playing.ui import class_route
from contextmem.ui import shell
from contextmem.ui.routes import routes

# No Material icons here: Streamlit would fetch the current page's from Google, as a favicon.
PAGES = {
    "": {"explore": "Explore", "learn": "Learn", "play": "Play", "motor": "Motor learning"},
    "For the lab": {
        "compare": "Compare",
        "paper": "Paper",
        "questions": "Fit",
        "data": "Data",
    },
}
LIVE_DRAWINGS = {
    "dots": "contextmem.spatial.player.live",
    "plane": "contextmem.spatial.player.plane",
    "motor": "contextmem.coin.figures.live",
}


def main() -> None:
    sections = {
        section: [st.Page(f"pages/{script}.py", title=title) for script, title in pages.items()]
        for section, pages in PAGES.items()
    }
    page = st.navigation(sections, position="top")
    shell.show(
        page,
        in_menu=page.title not in PAGES[""].values(),
        has_controls=page.url_path not in ("play", "data"),
        opens_on_a_chart=page.url_path in ("learn", "compare", "paper", "questions"),
        saving=["game/saved.js"],
    )


# With a function as the entry, a cold link to any page still goes through the navigation.
app = st.App(
    main,
    lifespan=shell.starting_with("contextmem.precompile"),
    routes=routes("explore", LIVE_DRAWINGS, {"classes/{code}": class_route.take_delivery}),
    on_script_error=shell.apologise,
)
