"""Timing the library and the command, each case in a process of its own for its peak memory."""

import re
import subprocess
import sys
import time

from benchmarks.inputs import SIZES

SETUP = """
import warnings; warnings.simplefilter("ignore")
import sys, time, statistics, numpy as np, contextmem as cm
from contextmem import coin
path = sys.argv[1]
subjects = cm.load(path)
dots = subjects["simulated-1"].studied
run = cm.run_filter(dots) if "run." in {code!r} else None
schedule = np.repeat([0, 1, -1, np.nan], np.array([50, 125, 15, 150]) * len(dots) // 200)
reaches = np.random.default_rng(1).normal(coin.simulate(schedule, n_runs=2).motor_output[0], 0.08)
times, began = [], time.perf_counter()
while len(times) < 2 or (time.perf_counter() - began < 2 and len(times) < 200):
    start = time.perf_counter()
    {code}
    times.append(time.perf_counter() - start)
print(statistics.median(times[1:]))
"""
ONE = list(SIZES)[:2]
ALL = list(SIZES)
LIBRARY = {
    "cm.load(path)": ALL,
    "cm.run_filter(dots).recall()": ONE,
    "cm.run_filter(dots, method='fearnhead').recall()": ONE,
    "cm.run_filter(dots, n_particles=2_000_000 // len(dots)).recall()": ONE,
    "run.similarity()": ONE,
    "run.predict(horizon=5)": ONE,
    "cm.sweep(subjects)": ALL,
    "cm.sweep(subjects, evidence=False)": ALL,
    "cm.fit(subjects)": ALL,
    "cm.implied_settings(subjects)": ALL,
    "cm.simulate(subjects['simulated-1'])": ONE,
    "cm.show(subjects['simulated-1'])": ONE,
    "coin.simulate(schedule, n_runs=1)": ONE,
    "coin.simulate(schedule)": ONE,
    "coin.fit(schedule, reaches)": ONE,
}
COMMANDS = {
    "--help": ALL[:1],
    "run FILE": ALL,
    "fit FILE": ALL,
    "export FILE --subject simulated-1 -o page.html": ONE,
    "sweep FILE": ALL,
    "reproduce FILE --html report.html": ALL,
    "coin spontaneous-recovery": ALL[:1],
    "coin memory-updating": ALL[:1],
    "coin-fit reaches.csv": ALL[:1],
}


def measure(code, arguments, folder):
    """Output, seconds and peak megabytes. (A child's rusage would count this process's memory.)"""
    report = "import atexit; atexit.register(lambda: print(open('/proc/self/status').read()))\n"
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-c", report + code, *arguments], cwd=folder, text=True
    )
    return output, time.perf_counter() - start, peak_in(output)


def peak_in(status):
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def call(code, size, folder):
    output, _, megabytes = measure(SETUP.format(code=code), [f"{size}.csv"], folder)
    return float(output.split()[0]), megabytes


def command(line, size, folder):
    arguments = [f"{size}.csv" if word == "FILE" else word for word in line.split()]
    return measure("from contextmem.cli import main; main()", arguments, folder)[1:]


def rows(cases, time_it, folder):
    for case, sizes in cases.items():
        yield f"`{case}`", *(time_it(case, size, folder) if size in sizes else "" for size in SIZES)
