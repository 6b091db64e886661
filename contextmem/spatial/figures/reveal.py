"""What a player sees at the end of the game."""

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import t_mean
from contextmem.plotting.figure import Figure
from contextmem.plotting.palette import MODEL, NEUTRAL, PEOPLE
from contextmem.plotting.traces import arrows, forest
from contextmem.spatial.analysis.baselines import baseline_recalls, mean_radius
from contextmem.spatial.analysis.scores import cosines
from contextmem.spatial.data.subject import Subject
from contextmem.spatial.figures.dot_plots import coloured_dots
from contextmem.spatial.figures.live import MOST_RUNS
from contextmem.spatial.model.run import run_filter


def reveal(player: Subject) -> tuple[Figure, Estimate]:
    """The figure, and the model's fit with its interval over trials."""
    recalled = run_filter(player.studied, n_runs=MOST_RUNS).recall()
    rivals = {"the model": recalled} | baseline_recalls(player, mean_radius([player]))
    fits = {name.capitalize(): t_mean(cosines(player, each)) for name, each in rivals.items()}

    titles = ["The hidden contexts", "Where recall strayed", "Who points your way?"]
    figure = Figure(390, titles, gap=0.03)
    figure.add(coloured_dots(player.studied, player.blocks - 1, 9))
    width = 2 if len(recalled) < 60 else 1
    figure.add(arrows(player.studied, player.recalled, PEOPLE, "You", width), panel=1)
    figure.add(arrows(player.studied, recalled, MODEL, "The model", width), panel=1)
    figure.arena(0, ticks=False)
    figure.arena(1, ticks=False)
    forest(figure, 2, fits, [MODEL] + [NEUTRAL] * (len(fits) - 1), "Mean cosine, 95% interval")
    figure.axes(2, {"domain": [0.77, 1], "nticks": 4})
    return figure, fits["The model"]
