"""200 games through a kill of the server: `python -m benchmarks.class_delivery`."""

import json
import os
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.parse import urlparse

import numpy as np

from contextmem.spatial.data.design import Session
from contextmem.spatial.model.transitions import Grill
from contextmem.spatial.playing import classes
from contextmem.spatial.simulation.people import Mind, person_like
from contextmem.spatial.simulation.worlds import world
from tests.driving import chromium, new_page, serve
from tests.samples import unanswered

N_GAMES = 200
SPREAD_SECONDS = 5
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def simulated_game(steps, number, rho=None, strategy="draw"):
    """The message that a simulated student's browser would send."""
    rng = np.random.default_rng(number)
    rho = rng.beta(5, 2) if rho is None else rho
    mole = {"dots": world(Grill(10 ** rng.uniform(0, 1.3), rho), 60, rng).tolist()}
    answers = [{}, mole] if "watch" in steps[0] else _answers(steps, number, rho, strategy, mole)
    return {"player": f"{number:032x}", "attempt": 1, "steps": steps, "answers": answers}


def _answers(steps, number, rho, strategy, mole):
    real = [step for step in steps if "practice" not in step]
    dots = np.array([(step["x"], step["y"]) for step in real if "mask" in step])
    questions = [(step["trial"], step["horizon"]) for step in real if "horizon" in step]
    like = unanswered(Session(dots, np.ones(len(dots), int), questions))
    player = person_like(like, number, Mind(1, rho, 0.5, 0.02, 0.05, strategy=strategy), number)
    clicks = {
        True: iter(player.recalled.tolist()),
        False: iter(player.predictions.position.tolist()),
    }
    answers = []
    for step in (step for step in steps if "make" not in step):
        x, y = (0, 0) if "practice" in step else next(clicks["mask" in step])
        answers.append({"x_resp": x, "y_resp": y, "shown_ms": 1000, "mask_correct": 1})
    return answers + [mole] * ("make" in steps[-1])


def deliver(url, message, delay=0.0):
    """As the browser does: again and again, until the server has answered."""
    time.sleep(delay)
    while True:
        try:
            DIRECT.open(url, json.dumps(message).encode(), timeout=10).close()
            return time.perf_counter()
        except (OSError, HTTPException) as error:
            if getattr(error, "code", 500) < 500:
                raise
            time.sleep(np.random.default_rng().uniform(0.75, 2.25))


def main():
    code, secret = classes.start()
    steps = json.loads(classes.with_code(code).steps)
    games = [simulated_game(steps, number) for number in range(N_GAMES + 5)]
    with chromium() as browser, ThreadPoolExecutor(N_GAMES) as phones:
        with serve() as server:
            teacher = new_page(browser)
            teacher.goto(f"{server.url}/play?teacher={secret}")
            teacher.get_by_text("0 done").wait_for()
            url = f"{server.url}/classes/{code}"
            started = time.perf_counter()
            delays = np.linspace(0, SPREAD_SECONDS, N_GAMES)
            sent = [phones.submit(deliver, url, *each) for each in zip(games, delays, strict=False)]
            time.sleep(SPREAD_SECONDS / 2)
        print(f"Killed with {len(classes.players(code))} games in")
        with serve(port=urlparse(server.url).port):
            last = max(each.result() for each in sent)
            print(f"All delivered in {last - started:.1f} s; {len(classes.players(code))} are kept")
            teacher.get_by_text(f"{N_GAMES} done").wait_for()
            print(f"The teacher's count is current {time.perf_counter() - last:.1f} s later")
            teacher.get_by_role("button", name="Reveal").click()
            revealed = time.perf_counter()
            teacher.wait_for_selector(".cm-moles")
            print(f"The plane is drawn {time.perf_counter() - revealed:.1f} s after the reveal")
            lags = []
            for count, game in enumerate(games[N_GAMES:], N_GAMES + 1):
                arrived = deliver(url, game)
                drawn = "document.querySelector('.cm-duel select')?.length - 1"
                teacher.wait_for_function(f"{drawn} === {count}")
                lags.append(time.perf_counter() - arrived)
            print(f"With the results showing, a new game is drawn in {max(lags):.1f} s at most")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CONTEXTMEM_CLASSES"] = folder
        main()
