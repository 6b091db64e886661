"""A bounded load test on loopback: `python -m benchmarks.classroom [SECONDS]`.

Thirty visitors arrive during the first-ever compile, then each drags a slider for a third of the
time, on Explore, A against B or Motor learning, or changes the seed on Fit. One more keeps asking
for the heaviest things. They speak the app's protocols, because thirty browsers would swamp the
two cores being measured.
"""

import asyncio
import itertools
import json
import math
import random
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.in_browser import peak_megabytes
from tests.driving import serve
from tests.unpacking import unpack

VISITORS = 30
DRAG_SECONDS = 3
PLACES = [("", "")] * 6 + [("motor", "")] * 2 + [("compare", "view=pair"), ("questions", "")]
MOST = "particles=10000&alpha=100&rho=0&method=fearnhead"
HEAVIEST = [
    ("", MOST),
    ("compare", f"view=pair&{MOST}&{MOST.replace('=', '_b=')}"),
    ("compare", f"scope=all&{MOST}"),
    ("motor", "phenomenon=memory-updating&runs=50&cued_max_contexts=20&cued_gamma=10"),
    ("questions", ""),
    ("paper", ""),
]
errors = []


class Visitor:
    def __init__(self, socket, page, query):
        self.socket = socket
        self.request = BackMsg()
        self.sliders = {}
        self.request.rerun_script.page_name = page
        self.request.rerun_script.query_string = query

    async def rerun(self):
        start = time.perf_counter()
        drawn = False
        await self.socket.send(self.request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            kind = element.WhichOneof("type")
            drawn |= kind in ("bidi_component", "plotly_chart")
            component = element.bidi_component
            if component.bytes:
                self.show = component.bytes
            if component.component_name.endswith("slider"):
                self.sliders[json.loads(component.json)["key"]] = component
            if kind == "exception" or (
                kind == "alert" and element.alert.format == element.alert.ERROR
            ):
                errors.append(str(element))
            is_rerunning = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.WhichOneof("type") == "script_finished" and not is_rerunning:
                errors.extend(["no picture"] * (not drawn))
                return time.perf_counter() - start

    async def drag(self, live, rng, name=None):
        """Sweep a slider to and fro at 60 frames a second, as the player does, and then let go.

        Returns how long each frame waited for a stop on one side of it.
        """
        scene = unpack(self.show)["scenes"][0]
        drawing = "motor" if "memories" in scene else "dots"
        name = name or rng.choice(["alpha", "rho", "gamma" if drawing == "motor" else "sigma_x"])
        slider = self.sliders[scene["sliders"][name]]
        positions = json.loads(slider.json)["positions"]
        stops = np.linspace(0, len(positions) - 1, 13).round().astype(int)
        first_id = rng.randrange(2**30)
        arrived = {}

        async def listen():
            async for reply in live:
                arrived[int.from_bytes(reply[:4], "little") - first_id] = time.perf_counter()
                if len(reply) < 500:
                    errors.append(unpack(reply[4:]).get("error"))

        def question(at, is_quick=False):
            return {
                "id": first_id + at + 13 * is_quick,
                "scene": 0,
                "settings": scene["asked"] | {name: positions[stops[at]]},
                "frame": 199 if drawing == "dots" else None,
                "stop": name,
                "onlyChange": name,
                "nearby": positions[stops[max(at - 1, 0)] : stops[min(at + 1, 12)] + 1],
                "isQuick": is_quick,
            }

        listening = asyncio.create_task(listen())
        frames = []
        sent = None
        start = rng.randrange(240)
        for step in range(start, start + 60 * DRAG_SECONDS):
            place = abs(step % 240 - 120) / 10
            beside = {math.floor(place), math.ceil(place)}
            frames.append((time.perf_counter(), beside))
            if beside != sent and not arrived.keys() >= set(range(13)):
                missing = sorted(set(range(13)) - set(arrived), key=lambda at: abs(at - place))
                urgent = [at for at in missing if at in beside and at + 13 not in arrived]
                questions = [question(at, True) for at in urgent]
                questions += [question(at) for at in missing]
                about = {"drawing": drawing, "data": [scene["data"]]}
                await live.send(json.dumps(about | {"questions": questions}))
                sent = beside
            await asyncio.sleep(1 / 60)
        listening.cancel()
        # A move is shown by the first later frame that has a stop beside it.
        waits = []
        shown = time.perf_counter()
        for moved, beside in reversed(frames):
            there = min(arrived.get(at + quick, math.inf) for at in beside for quick in (0, 13))
            if there <= moved + 1 / 60:
                shown = moved + 1 / 60
            waits.append(shown - moved)
        value = positions[round(place / 12 * (len(positions) - 1))]
        widgets = self.request.rerun_script.widget_states.widgets
        key = slider.id
        state = next((each for each in widgets if each.id == key), None) or widgets.add(id=key)
        state.json_value = json.dumps({"message": {"id": rng.random(), "content": value}})
        return waits


@asynccontextmanager
async def arrive(server, page, query):
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    async with websockets.connect(address, max_size=None, proxy=None, open_timeout=60) as socket:
        yield Visitor(socket, page, query)


async def student(server, number, seconds, everyone):
    rng = random.Random(number)
    page, query = PLACES[number % len(PLACES)]
    address = server.url.replace("http", "ws") + "/live"
    async with arrive(server, page, f"{query}&seed={number}") as visitor:
        first = await visitor.rerun()
        pictures = []
        releases = []
        await everyone.wait()
        await asyncio.sleep(3 * DRAG_SECONDS * number / VISITORS)
        async with websockets.connect(address, proxy=None) as live:
            for _ in range(seconds // (3 * DRAG_SECONDS)):
                if page == "questions":
                    async with arrive(server, page, f"seed={rng.randrange(10**5)}") as again:
                        releases.append(await again.rerun())
                else:
                    pictures += await visitor.drag(live, rng)
                    releases.append(await visitor.rerun())
                await asyncio.sleep(2 * DRAG_SECONDS - releases[-1])
    return page or "explore", first, pictures, releases


async def glutton(server, seconds, everyone):
    await everyone.wait()
    end = time.monotonic() + seconds
    for seed, (page, query) in enumerate(itertools.cycle(HEAVIEST)):
        if time.monotonic() > end:
            return
        async with arrive(server, page, f"{query}&seed={seed}") as visitor:
            with suppress(TimeoutError):
                await asyncio.wait_for(visitor.rerun(), 12)


async def memory(server, seconds, everyone):
    await everyone.wait()
    process = psutil.Process(server.pid)
    sizes = []
    for _ in range(seconds):
        await asyncio.sleep(1)
        sizes.append(process.memory_info().rss / 2**20)
    return sizes


async def main(server, seconds):
    everyone = asyncio.Barrier(VISITORS + 2)
    students = (student(server, number, seconds, everyone) for number in range(VISITORS))
    sizes, _, *results = await asyncio.gather(
        memory(server, seconds, everyone), glutton(server, seconds, everyone), *students
    )
    for page in sorted({result[0] for result in results}):
        first = max(result[1] for result in results if result[0] == page)
        print(f"{page}: the last first page came after {first:.1f} s")
        waits = zip(*(result[2:] for result in results if result[0] == page), strict=True)
        for name, times in zip(("pictures", "changes"), map(np.concatenate, waits), strict=True):
            if len(times):
                median, p95 = np.quantile(times, [0.5, 0.95]) * 1000
                print(f"{page}, {len(times)} {name}: median {median:.0f} ms, 95% {p95:.0f} ms")
    print("Median MB by sixth:", *(f"{np.median(part):.0f}" for part in np.array_split(sizes, 6)))
    print(f"Peak {peak_megabytes(server.pid):.0f} MB; {len(errors)} errors", *errors[:3])


if __name__ == "__main__":
    seconds = min(int(sys.argv[1]) if sys.argv[1:] else 90, 900)
    with tempfile.TemporaryDirectory() as empty, serve(NUMBA_CACHE_DIR=empty) as server:
        asyncio.run(asyncio.wait_for(main(server, seconds), 6 * seconds + 120))
