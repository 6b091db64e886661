"""The teacher's view of a class. It goes on a projector, so the secret never shows.

The secret stays in the teacher's browser, and the address holds only the class's public code.
"""

from dataclasses import replace
from functools import partial

import pandas as pd
import segno
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from contextmem.core.errors import InputError
from contextmem.spatial.analysis.class_results import Entry, class_rho, entries
from contextmem.spatial.data import classes
from contextmem.spatial.data.classes import Class, Player
from contextmem.spatial.figures import class_plots
from contextmem.spatial.ui import subjects
from contextmem.spatial.ui.dot_controls import RHO
from contextmem.tables.writing import as_csv
from contextmem.ui import link
from contextmem.ui.addresses import reachable_urls
from contextmem.ui.browser_store import store, wait_until_open
from contextmem.ui.charts import chart
from contextmem.ui.computing import compute
from contextmem.ui.controls import Choice
from contextmem.ui.downloads import download
from contextmem.ui.text import literal, note
from contextmem.ui.viewport import controls_area

TEACH = "teach"  # The link's key for the code of the class on screen.
SECRET = "teacher"  # The private link's key.
KEPT = "class-1/"  # In the browser's store, before a code.
WATCH_SECONDS = 0.5
VIEWS = {"clouds": "Predictions", "players": "Stickiness", "recall": "Recall"}
VIEW = Choice("results", "Results", "clouds", None, VIEWS)
MATCH = replace(RHO, key="rho_class", default=0.5, mark=None)


def start_a_class() -> None:
    _keep(*classes.start())


def take_private_link() -> None:
    if secret := st.query_params.get(SECRET):
        wait_until_open()  # By then the address is replaced, so that Back cannot return to it.
        link.forget(SECRET)
        if not (found := classes.taught_with(secret)):
            raise InputError("This teacher's link belongs to no class here. It may be deleted.")
        _keep(found.code, secret)


def own_classes() -> list[str]:
    return [key.removeprefix(KEPT) for key in store().items(KEPT)]


def _keep(code: str, secret: str) -> None:
    store().change({KEPT + code: secret})
    link.settings()[TEACH] = code


def teach(code: str) -> None:
    leave = partial(link.settings().update, {TEACH: ""})
    if not store().get(KEPT + code):
        wait_until_open()
    secret = store().get(KEPT + code) or ""
    if not (found := classes.taught_with(secret)):
        st.info(
            "This browser does not hold that class's key, or the class is deleted. A teacher can "
            "open their saved link; a student needs the code or the QR code."
        )
        st.button("Back to the game", on_click=leave)
        return
    players = classes.players(code)
    with controls_area():
        urls = reachable_urls(st.context.url or "", st.get_option("server.address"))
        url = urls[0] if urls else st.context.url or ""
        if len(urls) > 1:
            about = "This computer has several addresses. If phones cannot connect, try another."
            url = st.selectbox("Address", urls, help=about)
    _watch(secret, found.revision)
    if store().is_refusing:
        st.warning(
            "This browser is not storing the class's key, so a reload would lose the class. Save "
            "the teacher's link now, under Manage the class."
        )
    if not urls and not found.is_revealed:
        st.warning(
            "Only this computer can reach the app, so phones cannot join. Start it again with "
            f"`contextmem --host 0.0.0.0 --port {st.get_option('server.port')}`, and this class "
            "will be waiting."
        )
    if not found.is_revealed:
        _invite(found, url, players)
    results = st.container()
    with controls_area():
        sliders = st.container()
        _manage(found, secret, url, players)
        exports = st.container()
        st.button("Back to the game", on_click=leave, type="tertiary")
    # Fitted even while they are hidden, so that the reveal is at once.
    everyone = compute(partial(entries, found.steps, players), "Fitting the players", cheap=True)
    if found.is_revealed:
        with results:
            _show_results(found, players, everyone, sliders)
            if found.is_open:
                note(f"Latecomers can still join at {url}?class={code}")
    if everyone:
        with exports:
            _offer_exports(code, everyone)


@st.fragment(run_every=WATCH_SECONDS)
def _watch(secret: str, revision: int) -> None:
    if getattr(classes.taught_with(secret), "revision", None) != revision:
        st.rerun()


def _tally(found: Class, players: list[Player]) -> str:
    done = sum(bool(each.answers) for each in players)
    return f"{len(players) - done} playing · {done} done" + " · closed" * (not found.is_open)


def _invite(found: Class, url: str, players: list[Player]) -> None:
    address = f"{url}?class={found.code}"
    picture = segno.make(address, error="m").svg_data_uri(light="white", border=3, omitsize=True)
    left, right = st.columns(2, vertical_alignment="center", gap="large")
    left.html(f'<img class="cm-qr" alt="QR code for joining the class" src="{picture}">')
    with right, st.container(key="invitation"):
        st.header("Scan to play", anchor=False)
        st.text(address)
        st.write("Or open **Play**, and type the code")
        st.title(found.code, anchor=False)
        st.subheader(_tally(found, players), anchor=False)


def _manage(found: Class, secret: str, url: str, players: list[Player]) -> None:
    st.button(
        "Hide the results" if found.is_revealed else "Reveal the results",
        type="secondary" if found.is_revealed else "primary",
        on_click=classes.set_revealed,
        args=(secret, not found.is_revealed),
    )
    with st.expander("Manage the class"):
        st.caption("This browser remembers the class. The private link opens it in any other.")
        download("Teacher's link", f"class-{found.code}-private.txt", f"{url}?{SECRET}={secret}\n")
        st.button(
            "Close the class" if found.is_open else "Open it again",
            on_click=classes.set_open,
            args=(secret, not found.is_open),
            help="A closed class takes no more players or games.",
        )
        names = {n: f"Player {n}{'' if answers else ', playing'}" for n, answers in players}
        number = st.selectbox("Drop a player", names, None, names.__getitem__, key="dropped")
        if number:
            drop = partial(classes.drop_player, secret, number)
            st.button(f"Erase Player {number}'s game", on_click=drop, key=f"drop_{number}")
        if st.checkbox("Delete the class…", key=f"deleting_{found.code}"):
            st.button("Erase it, and every game", on_click=_delete, args=(found.code, secret))


def _delete(code: str, secret: str) -> None:
    classes.delete(secret)
    store().change({KEPT + code: None})
    link.settings()[TEACH] = ""


def _show_results(
    found: Class, players: list[Player], everyone: list[Entry], sliders: DeltaGenerator
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"Class {found.code}: {_tally(found, players)}", anchor=False)
        view = VIEW.show_as_buttons(label_visibility="collapsed")
    if not everyone:
        st.info("Nobody has finished yet. Their results will appear here as they do.")
        return
    together = class_rho([each.stickiness.belief for each in everyone])
    if view == "clouds":
        with sliders:
            rho = MATCH.show(follow=True)
        chart(class_plots.clouds(everyone, rho), "class-predictions")
        st.write("Everyone's last three predictions. **Drag ρ until the model's clouds match.**")
    elif view == "players":
        chart(class_plots.players(everyone, together), "class-stickiness")
        st.write("One short game leaves a wide interval, and the class's narrows as games arrive.")
    else:
        chart(class_plots.recall(everyone), "class-recall")
        st.write(
            f"Arrows run from each mole toward where it was recalled, {class_plots.ARROW_SCALE} "
            "times life size. Do they point into their patch, or somewhere else?"
        )


def _offer_exports(code: str, everyone: list[Entry]) -> None:
    group = f"Class {code}"

    def make_group() -> None:
        members = {each.game.subject.name: each.game.subject for each in everyone}
        subjects.GROUPS.save(group, members, only=True)
        link.leave_for("questions", subject=f"{group}/{next(iter(members))}")

    st.button("Analyse as a group", on_click=make_group, help=literal(f"Saves {group} on Data."))
    download(
        "Every game (CSV)",
        f"class-{code}.csv",
        lambda: as_csv(pd.concat([each.game.table() for each in everyone])),
    )
