"""How visitors get along on one server: `python -m benchmarks.sharing`. It stays on loopback."""

import asyncio
import io
import re
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import psutil

from benchmarks.classroom import arrive
from benchmarks.inputs import subject
from contextmem.spatial.data.subject import Predictions
from contextmem.spatial.data.writing import subjects_as_csv
from tests.driving import chromium, new_page, serve, settle

FIFTY_CUES = ",".join(f"100x{(-1) ** cue}xc{cue}" for cue in range(50))
HEAVY_MOTOR = f"runs=50&spontaneous-recovery_phases_1={FIFTY_CUES}"
LONG_FILTER = "subject=long&particles=400&alpha=100&rho=0&method=fearnhead"


async def wait_for(server, page, query, patience=120):
    async with arrive(server, page, query) as visitor:
        with suppress(TimeoutError):
            return await asyncio.wait_for(visitor.rerun(), patience)


async def together(server, count, page, query):
    return max(await asyncio.gather(*(wait_for(server, page, query) for _ in range(count))))


async def beside_heavy_motor(server):
    heavy = asyncio.create_task(wait_for(server, "motor", HEAVY_MOTOR, 8))
    await asyncio.sleep(2)
    seconds = [await wait_for(server, "motor", f"seed={seed}") for seed in (11, 12, 13)]
    await heavy
    return np.median(seconds)


def until_idle(server):
    process = psutil.Process(server.pid)
    start = time.perf_counter()
    while time.perf_counter() - start < 30 and process.cpu_percent(0.1) > 20:
        pass
    return time.perf_counter() - start - 0.1


def slow_workbook(path):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["subject", "x", "y"])
    sheet.append([1, 0.1, 0.2])
    book.save(plain := io.BytesIO())
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            row = b"<row><c><v>1</v></c><c><v>0.1</v></c><c><v>0.2</v></c></row>"
            new.writestr(name, re.sub(b"(?=</sheetData>)", row * 590_000, old.read(name)))
    return path


def upload_and_leave(server, path):
    with chromium() as browser:
        pages = [new_page(browser) for _ in range(2)]
        for page in pages:
            page.goto(f"{server.url}/data")
            settle(page)
        for page in pages:
            page.locator("input[type=file]").set_input_files(path)
        pages[-1].get_by_text("Reading your files").wait_for()
        for page in pages:
            page.context.close()
        return until_idle(server)


def awkward_subjects(path):
    rng = np.random.default_rng(7)
    long = replace(subject(1, 25), name="long", studied=rng.uniform(-0.7, 0.7, (5000, 2)))
    asked = (
        np.sort(rng.integers(1, 201, 20_000)),
        np.full(20_000, 5),
        rng.normal(0, 0.3, (20_000, 2)),
    )
    path.write_text(
        subjects_as_csv([long, replace(subject(2, 1), predictions=Predictions(*asked))])
    )
    return path


def ctrl_c():
    options = "sweep --particles 10000 --repetitions 1000"
    process = subprocess.Popen(
        [sys.executable, "-m", "contextmem", *options.split()],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    time.sleep(4)
    start = time.perf_counter()
    process.send_signal(signal.SIGINT)
    process.wait(60)
    return time.perf_counter() - start


def rows(folder):
    run = asyncio.run
    with serve() as server:
        for page, count in (("motor", 30), ("paper", 10), ("", 30)):
            run(wait_for(server, page, "seed=1"))
            yield f"/{page}: one visitor", run(wait_for(server, page, "seed=2"))
            yield f"/{page}: the last of {count}", run(together(server, count, page, "seed=3"))
        yield "/motor beside 5,000 trials, 50 cues and 50 runs", run(beside_heavy_motor(server))
        yield "Idle after that visitor leaves", until_idle(server)
        yield (
            "Idle after two leave a slow workbook",
            upload_and_leave(server, slow_workbook(folder / "slow.xlsx")),
        )
        yield "Explore after that", run(wait_for(server, "", "seed=4"))
    with serve(CONTEXTMEM_DATA=awkward_subjects(folder / "awkward.csv")) as server:
        run(wait_for(server, "", "method=fearnhead&particles=1"))
        for work, page, query, stay in (
            ("a long filter run", "", LONG_FILTER, 1),
            ("Paper with 20,000 predictions", "paper", "subject=simulated-2", 3),
        ):
            assert run(wait_for(server, page, query, stay)) is None, "it had already finished"
            yield f"Idle after leaving {work}", until_idle(server)
    yield "Ctrl-C in a long sweep", ctrl_c()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for what, seconds in rows(Path(name)):
            print(f"| {what} | {seconds:.2f} s |", flush=True)
