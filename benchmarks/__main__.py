"""`python -m benchmarks [drag] [explore] [library] [command] [pages]` prints Markdown tables."""

import sys
import tempfile
from pathlib import Path

from benchmarks import dragging, in_browser, processes
from benchmarks.inputs import SIZES, write_inputs
from tests.driving import chromium


def cell(value):
    if isinstance(value, tuple):
        return f"{cell(value[0])}, {value[1]:.0f} MB"
    if isinstance(value, float):
        return f"{value:.1f} s" if value >= 1 else f"{value * 1000:.{3 if value > 0.01 else 2}g} ms"
    return value


def print_table(header, rows):
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


parts = sys.argv[1:] or ["drag", "explore", "library", "command", "pages"]
with tempfile.TemporaryDirectory() as name, chromium() as browser:
    write_inputs(folder := Path(name))
    if "drag" in parts:
        print_table(dragging.HEADER, dragging.rows(browser, folder))
    if "explore" in parts:
        print_table(["What", "Measured"], in_browser.explore_rows(browser, folder))
    if "library" in parts:
        print_table(["Call", *SIZES], processes.rows(processes.LIBRARY, processes.call, folder))
        print(
            "\nA 100,000-row CSV loads in",
            cell(processes.call("cm.load(path.replace('usual', '100,000 rows'))", "usual", folder)),
        )
    if "command" in parts:
        print_table(
            ["Command", *SIZES], processes.rows(processes.COMMANDS, processes.command, folder)
        )
    if "pages" in parts:
        header = ["Page", "Data", "Cold", "Warm", "After a change", "Server's peak"]
        print_table(header, in_browser.page_rows(browser, folder))
