"""The paper's six figures, each with what to look at, and the report that holds them."""

import html
from typing import NamedTuple

import plotly.io

from contextmem import __version__
from contextmem.plotting.figure import PLOTLY_CONFIG, Figure
from contextmem.spatial.data.subject import Subject, describe, what_is_missing
from contextmem.spatial.paper import plots as group_plots
from contextmem.spatial.paper.claims import METHOD, NO_REPLICATION, REPLICATION, claims_table
from contextmem.spatial.paper.replication import Replication
from contextmem.spatial.runs import plots as dot_plots
from contextmem.spatial.runs.run import run_filter


class Plate(NamedTuple):
    title: str
    caption: str
    figure: Figure | None  # None when the data cannot give it.


def plates(subject: Subject, replication: Replication, seed: int) -> list[Plate]:
    run = run_filter(subject, seed=seed)
    has_fits = replication.fits["cosine"].notna().any()
    distances = replication.distances
    return [
        Plate(
            "1. Studied locations",
            "Dots come in blocks, but nothing tells the person when a block ends.",
            dot_plots.locations(subject),
        ),
        Plate(
            "2. Inferred contexts",
            "Outlines are the true blocks. Blue away from the diagonal is a return to an old "
            "context.",
            dot_plots.similarity_and_distance(subject, run),
        ),
        Plate(
            "3. Recall",
            "Arrows run from each studied dot to where it was recalled. Drag to zoom both.",
            dot_plots.recall_arrows(subject, run.recall()),
        ),
        Plate(
            "4. Fit across settings",
            "Ribbons are 95% bootstrap intervals over runs; grey lines are baselines, and chance, "
            "which is the model's score on the dots in a shuffled order.",
            group_plots.fit_across_settings(replication) if has_fits else None,
        ),
        Plate(
            "5. Predictions",
            "The further ahead, the more of the cloud leaves the current context.",
            dot_plots.prediction_examples(subject, run),
        ),
        Plate(
            "6. How far predictions stray",
            "Small points are predictions; large ones are each horizon's mean.",
            None if distances.empty else group_plots.prediction_distances(replication),
        ),
    ]


def report(group: list[Subject], subject: Subject, replication: Replication, seed: int) -> str:
    """One self-contained HTML page."""
    lead = f"contextmem {__version__}, seed {seed}, on {describe(group)}."
    notes = [lead, REPLICATION if replication.is_real else NO_REPLICATION, what_is_missing(group)]
    body = [
        "<h1>Kleinschmidt &amp; Hemmer (2019), recomputed</h1>",
        f"<p>{html.escape(' '.join(notes))}</p>",
        claims_table(replication).to_html(index=False, border=0),
        f"<p>{html.escape(METHOD)}</p>",
    ]
    for number, (title, caption, figure) in enumerate(plates(subject, replication, seed)):
        if figure:
            drawn = {"data": figure.data, "layout": figure.layout}
            page = plotly.io.to_html(
                drawn, PLOTLY_CONFIG, include_plotlyjs=number == 0, full_html=False, validate=False
            )
            body += [f"<h2>{title}</h2><p>{caption}</p>", page]
    style = (
        "body{font:16px/1.5 system-ui,sans-serif;max-width:64rem;margin:2rem auto;padding:0 1rem}"
        "table{border-collapse:collapse;width:100%}"
        "td,th{text-align:left;padding:.3rem .6rem;border-bottom:1px solid #ddd}"
    )
    head = f'<meta charset="utf-8"><title>contextmem report</title><style>{style}</style>'
    return f'<!doctype html><html lang="en">{head}<body>{"".join(body)}</body></html>'
