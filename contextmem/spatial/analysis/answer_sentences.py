"""The open questions' answers in words, each worded by what its interval supports."""

import numpy as np

from contextmem.core.estimate import Estimate
from contextmem.core.statistics import t_mean
from contextmem.spatial.analysis.learned_settings import PRIOR_ALPHAS, PRIOR_RHOS, Learned
from contextmem.spatial.analysis.rival_recovery import EXPERIMENTS, GROUP_SIZE, Recovery
from contextmem.spatial.analysis.rival_scoring import Standing
from contextmem.spatial.analysis.rivals import PAPERS_MODEL, RIVALS

CONTROL = (
    "The control uses a response that has not happened yet, so it cannot be memory. As far as it "
    "scores like the accounts that use earlier responses, their gain is a bias that is steady "
    "within a region."
)


def verdict(difference: Estimate, positive: str, negative: str) -> str:
    if np.isnan(difference.low):
        return "**too little data to say**"
    words = {1: positive, -1: negative, 0: "no clear difference"}[difference.sign]
    return f"**{words}**, {difference:+.3f}"


def on_learning(learned: Learned) -> str:
    def setting(cell: tuple[int, int]) -> str:
        return f"α {PRIOR_ALPHAS[cell[1]]:g}, ρ {PRIOR_RHOS[cell[0]]:g}"

    (low, high) = learned.credible(1)
    rhos = learned.credible(0)
    edge = " or more" * (high == PRIOR_ALPHAS[-1])
    ranges = f"α {low:g} to {high:g}{edge}, ρ {rhos[0]:g} to {rhos[1]:g}"
    dots = f"The dots alone point to **{setting(learned.from_dots)}** (95% of belief: {ranges})."
    if learned.from_recall is None:
        return f"{dots} There are no responses to compare that with."
    cost = verdict(learned.recall_cost, "the fitted one is better", "the learned one is better")
    return (
        f"{dots} Recall is fitted best by **{setting(learned.from_recall)}**, though that peak "
        "moves with the seed. On a "
        "held-out "
        f"subject's recall, the fitted setting against the learned one: {cost}."
    )


def on_returning(recall: Estimate, predictions: Estimate) -> str:
    sides = "returning fits better", "never returning fits better"
    return (
        f"On recall: {verdict(recall, *sides)}. On +10 predictions: {verdict(predictions, *sides)}."
    )


def on_drifting(recall: Estimate) -> str:
    return f"On recall: {verdict(recall, 'jumping fits better', 'drifting fits better')}."


def on_recall(standings: dict[str, Standing]) -> str:
    sentences = []
    for sees, lead in (("dots", "From the dots alone"), ("responses", "With earlier responses")):
        fits = {
            rival.name: t_mean(standings[rival.name].scores)
            for rival in RIVALS
            if rival.sees == sees
        }
        if known := [name for name in fits if np.isfinite(fits[name].value)]:
            best = max(known, key=lambda name: fits[name].value)
            sentences.append(
                f"{lead}, the highest is **{best.lower()}**, at {fits[best].value:z.2f}."
            )
            if best != PAPERS_MODEL.name:
                gain = standings[best].against(standings[PAPERS_MODEL.name])
                sentences.append(f"Against the paper's model: {verdict(gain, 'better', 'worse')}.")
    return " ".join(sentences) or "There are no responses to explain."


def on_recovery(recovery: Recovery) -> str:
    return (
        f"Each account was made true in {EXPERIMENTS} simulated experiments of {GROUP_SIZE} "
        "subjects, "
        f"with a fit about as weak as people's ({recovery.true_fit:.2f}). It scored highest in "
        f"**{np.diag(recovery.wins).mean():.0%}** of them, and was clearly ahead of both others in "
        f"**{recovery.clear_wins.mean():.0%}**. Simulated subjects are all alike, so people will "
        "be "
        "harder still to tell apart."
    )
