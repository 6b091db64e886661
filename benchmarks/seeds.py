"""Does any verdict depend on the seed? Run it with `python -m benchmarks.seeds FOLDER`."""

import re
import sys
from collections import Counter, defaultdict

import contextmem as cm
from contextmem.spatial.fitting import sentences
from contextmem.spatial.fitting.fit import fit_group
from contextmem.spatial.fitting.learned_settings import learn_settings
from contextmem.spatial.fitting.returning import far_scores
from contextmem.spatial.fitting.rival_scoring import fitted_standings, recall_standings
from contextmem.spatial.paper.claims import claims_table
from contextmem.spatial.paper.replication import replicate


def verdicts(group, seed):
    """What the Paper and Fit pages say, without the numbers."""
    claims = claims_table(replicate(group, seed))
    fits = fit_group(group, seed)
    standings = recall_standings(group, seed) | fitted_standings([fit.lean for fit in fits])
    said = {
        "recall": " ".join(sentences.on_recall(standings, fits)),
        "returning": sentences.on_returning(far_scores(group, seed), standings)[0],
        "drifting": sentences.on_drifting(standings)[0],
        "learning": sentences.on_learning(learn_settings(group, seed))[0],
        **{f"pull of {s.name}": sentences.on_pull(fit) for s, fit in zip(group, fits, strict=True)},
    }
    words = {topic: re.sub(r"[−+]?\d[\d.]*", "#", text) for topic, text in said.items()}
    return dict(zip(claims["Claim"], claims["Agrees"], strict=True)) | words


if __name__ == "__main__":
    subjects = list(cm.load(sys.argv[1]).values())
    tallies = defaultdict(Counter)
    for number in range(20):
        for topic, verdict in verdicts(subjects, number).items():
            tallies[topic][verdict] += 1
    for topic, tally in tallies.items():
        print("steady " if len(tally) == 1 else "CHANGES", topic, dict(tally))
