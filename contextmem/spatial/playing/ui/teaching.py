"""Inviting and managing a class. This goes on a projector, so the secret never shows."""

import time
from contextlib import suppress
from functools import partial

import segno
import streamlit as st

from contextmem.core.wording import some_of
from contextmem.spatial.playing import class_games, classes
from contextmem.spatial.playing.class_database import Unavailable
from contextmem.spatial.playing.classes import Class, Player
from contextmem.spatial.playing.ui import class_copies, projector, teacher_keys
from contextmem.ui import link
from contextmem.ui.addresses import reachable_urls
from contextmem.ui.downloads import download
from contextmem.ui.groups import erase
from contextmem.ui.text import literal, note
from contextmem.ui.viewport import controls_area

WATCH_SECONDS = 0.5
RETRY_SECONDS = 2


def teach(code: str) -> None:
    """Only a browser that holds the class's secret gets past this."""
    secret = teacher_keys.secret_of(code)
    link.publish(is_finished=False)  # At once, so that a lost connection comes back to this class.
    try:
        found = classes.taught_with(secret)
        if not found or found.code != code:
            teacher_keys.leave(_why_not(code, secret))
            st.rerun()
        _show_class(found, secret)
    except Unavailable as error:
        st.warning(f"{error} This page keeps trying.")
        st.button("Back to the game", on_click=teacher_keys.leave, key="back_for_now")
        _try_again(time.monotonic())


def _why_not(code: str, secret: str) -> str:
    if not classes.with_code(code):
        return literal(f"There is no class {code}, so it may have been deleted. {_left_of(code)}")
    if secret:
        return f"Class {code} has been given a new teacher's link. Ask the server's owner for it."
    return (
        "This browser does not hold that class's key. Its teacher can open their saved link, or "
        f"ask the server's owner to run `contextmem classes link {code}`."
    )


def _left_of(code: str) -> str:
    groups = some_of(dict.fromkeys(saved.group for saved in class_copies.copies(code)))
    return groups and f"This browser still has a copy of its games, in {groups} on the Data page."


def _show_class(found: Class, secret: str) -> None:
    code = found.code
    players = classes.players(code)
    class_copies.erase_copies_of(code, classes.players(code, dropped=True))
    with controls_area():
        urls = reachable_urls(st.context.url or "", st.get_option("server.address"))
        url = urls[0] if urls else st.context.url or ""
        if len(urls) > 1:
            about = "This computer has several addresses. If phones cannot connect, try another."
            url = st.selectbox("Address", urls, help=about)
    _watch(secret, found.revision)
    if damage := class_games.damage(found, players):
        st.warning(damage)
    if not teacher_keys.is_stored(code):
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
        _offer_exports(found, players)
        st.button("Back to the game", on_click=teacher_keys.leave)
    if not found.is_revealed:
        projector.prepare(found, players)
        return
    with results:
        projector.show_results(found, players, f"Class {code}: {_tally(found, players)}", sliders)
        if found.is_open:
            note(f"Latecomers can still join at {url}?class={code}")


@st.fragment(run_every=WATCH_SECONDS)
def _watch(secret: str, revision: int) -> None:
    with suppress(Unavailable):
        if getattr(classes.taught_with(secret), "revision", None) == revision:
            return
    st.rerun()


@st.fragment(run_every=RETRY_SECONDS)
def _try_again(failed_at: float) -> None:
    if time.monotonic() > failed_at + RETRY_SECONDS / 2:  # It also runs at once, with the page.
        st.rerun()


def _tally(found: Class, players: list[Player]) -> str:
    done = sum(each.answers is not None for each in players)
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
    code = found.code
    st.button(
        "Hide the results" if found.is_revealed else "Reveal the results",
        type="secondary" if found.is_revealed else "primary",
        on_click=link.or_notify(classes.set_revealed, code, not found.is_revealed),
    )
    with st.expander("Manage the class"):
        st.caption(
            "This browser remembers the class, though Safari forgets after seven days without a "
            "visit. Save the private link, which opens the class in any browser."
        )
        private = f"{url}?{teacher_keys.SECRET}={secret}\n"
        download("Teacher's link", f"class-{code}-private.txt", private)
        st.button(
            "Close the class" if found.is_open else "Open it again",
            on_click=link.or_notify(classes.set_open, code, not found.is_open),
            help="A closed class takes no more players or games.",
        )
        names = {n: f"Player {n}{'' if answers else ', playing'}" for n, answers in players}
        number = st.selectbox("Drop a player", names, None, names.__getitem__, key="dropped")
        if number:
            drop = link.or_notify(classes.drop_player, code, number)
            about = "Any copy in this browser's groups goes too."
            st.button(f"Erase Player {number}'s game", f"drop_{number}", about, drop)
        if st.checkbox("Delete the class…", key=f"deleting_{code}"):
            _offer_deleting(code)


def _offer_deleting(code: str) -> None:
    copies = class_copies.copies(code)
    groups = some_of(dict.fromkeys(saved.group for saved in copies))
    too = f"copies_too_{code}"
    if copies:
        st.checkbox(literal(f"Also erase their copies in the group {groups}"), True, too)

    def delete() -> None:
        classes.delete(code)
        teacher_keys.forget(code)
        if st.session_state.get(too):
            erase(saved.key for saved in copies)
        teacher_keys.leave(literal(f"Class {code} is deleted. {_left_of(code)}"))

    st.button("Erase it, and every game", on_click=link.or_notify(delete))


def _offer_exports(found: Class, players: list[Player]) -> None:
    if games := class_games.games(found, players):
        st.button(
            "Analyse as a group",
            on_click=link.or_notify(class_copies.analyse, found.code, games),
            help=f"Copies the games to the group {class_copies.group_for(found.code)}, on Data.",
        )
        make = partial(class_games.games_as_csv, games)
        download("Every game (CSV)", f"class-{found.code}.csv", make)
