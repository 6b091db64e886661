"""The Fit page's findings in words, each worded by what its interval supports.

An answer is a pair: one line, and then its grounds.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import clear_sign, t_mean
from contextmem.spatial.fitting.fit import Fit
from contextmem.spatial.fitting.learned_settings import MOST_DOTS, Learned
from contextmem.spatial.fitting.pull import FEWEST_RESPONSES
from contextmem.spatial.fitting.returning import FarScores
from contextmem.spatial.fitting.rival_recovery import EXPERIMENTS, GROUP_SIZE, TRUTHS, Recovery
from contextmem.spatial.fitting.rival_scoring import FIELD, FIELD_AND_PULL, Standing
from contextmem.spatial.fitting.rivals import CHANCE, CHANGE_POINT, DRIFT, PAPERS_MODEL
from contextmem.spatial.model.settings import PAPER

Answer = tuple[str, str]
CANNOT_TELL = "These data cannot tell."
NO_RESPONSES = CANNOT_TELL, "There are too few responses."


def verdict(sign: int, positive: str, negative: str, unclear: str = CANNOT_TELL) -> str:
    return {1: positive, -1: negative, 0: unclear}[sign]


def on_stickiness(fit: Fit) -> str:
    if not fit.stickiness:
        return "They made no predictions, and recall says almost nothing about ρ."
    return (
        f"Their stickiness ρ is **{fit.rho:.2f}**, and about {fit.stickiness.guess_share:.0%} of "
        "their predictions look like guesses."
    )


def on_pull(fit: Fit) -> str:
    if not fit.lean:
        return f"A bias and a pull need at least {FEWEST_RESPONSES} recalled dots."
    if np.isnan(fit.pull.value):
        return "On these dots, a pull toward contexts cannot be told from a steady bias."
    reading = verdict(
        fit.pull.sign,
        "their recall leans on contexts",
        "their recall leans away from contexts",
        "a lean on contexts cannot be told from none",
    )
    return f"Their pull is **{fit.pull:.2f}**: beyond their steady bias, {reading}."


def on_learning(learned: Learned) -> Answer:
    alpha = Estimate(*(float(f"{end:.2g}") for end in learned.alpha))
    answer = "Yes, from the dots alone."
    if learned.rho.high - learned.rho.low > 0.4:
        answer = "Only roughly, from these dots."
    elif learned.alpha.low > 10 * PAPER.alpha:
        answer = f"Yes, but the dots point to a far higher α than the paper's {PAPER.alpha:g}."
    return answer, (
        f"Someone who learned by Bayes' rule from these dots, up to the first {MOST_DOTS}, would "
        "reach α "
        f"{alpha.value:,g} ({alpha.low:,g} to {alpha.high:,g}) and ρ {learned.rho:.2f}."
    )


def on_returning(far: FarScores, standings: Mapping[str, Standing]) -> Answer:
    over_never = far.returning - far.never
    over_centre = far.returning - far.centre
    recall = standings[PAPERS_MODEL.name].against(standings[CHANGE_POINT.name])
    answer = CANNOT_TELL
    if clear_sign(over_never) == clear_sign(over_centre) == 1:
        answer = "Yes: far predictions go back to old contexts."
    elif clear_sign(over_never) == -1:
        answer = "No: never returning fits far predictions better."
    elif clear_sign(over_centre) == -1:
        answer = "No: a pull toward the centre fits far predictions better."
    grounds = []
    if np.isfinite(over_never).any():
        grounds.append(
            f"On +10 predictions, returning leads never returning by {t_mean(over_never):+.2f} in "
            f"log density, and leads a mere pull toward the centre by {t_mean(over_centre):+.2f}."
        )
    if np.isfinite(recall.value):
        grounds.append(f"On recall, it leads never returning by {recall:+.3f} in cosine.")
    return answer, " ".join(grounds) or "That needs +10 predictions, or several people's recall."


def on_drifting(standings: Mapping[str, Standing]) -> Answer:
    lead = standings[PAPERS_MODEL.name].scores - standings[DRIFT.name].scores
    if np.isnan(lead).all():
        return CANNOT_TELL, "That needs several people's recall."
    return (
        verdict(clear_sign(lead), "Jumping fits recall better.", "Drifting fits recall better."),
        f"Contexts that jump lead one that drifts by {t_mean(lead):+.3f} in cosine.",
    )


def on_recall(standings: Mapping[str, Standing], fits: Sequence[Fit]) -> Answer:
    paper, field, both = (standings[name] for name in (PAPERS_MODEL.name, FIELD, FIELD_AND_PULL))
    if np.isnan(both.scores).all():
        return NO_RESPONSES
    # What the field scores, against what the pull adds to it.
    lead = clear_sign(field.scores - (both.scores - field.scores))
    source = "Most of the gain is bias, not context. " * bool(
        lead > 0 and both.against(paper).value > 0
    )
    bias = "Each person's own steady bias, more than contexts."
    return verdict(lead, bias, "Contexts, more than any steady bias."), (
        "A bias field and a pull, **fitted to each person** and tested on blocks that were held "
        f"out, score {_scored(both)}. The field alone scores {_scored(field)}, and the paper's "
        f"model {_scored(paper)}. {source}The mean pull is "
        f"{t_mean([fit.pull.value for fit in fits]):.2f} of the paper's shift. The paper's model "
        f"leads chance by {paper.against(standings[CHANCE.name]):+.2f}."
    )


def _scored(standing: Standing) -> str:
    cosine, explained = (t_mean(each).value for each in standing)
    return f"a cosine of {cosine:z.2f} ({explained:z.0%} of variance)".replace("-", "−")


def on_recovery(recovery: Recovery) -> str:
    return (
        f"In {EXPERIMENTS * len(TRUTHS)} simulated experiments of {GROUP_SIZE} subjects, with a "
        "fit as weak as people's, the true account scored highest in "
        f"{np.diag(recovery.wins).mean():.0%}, and was clearly ahead of both others in "
        f"{recovery.clear_wins.mean():.0%}. Another seed moves each by up to 15 points. Simulated "
        "subjects are all alike, so people will be harder still to tell apart."
    )
