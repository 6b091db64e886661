"""Does any verdict depend on the seed? Run it with `python -m benchmarks.seeds FOLDER`."""

import re
import sys
from collections import Counter, defaultdict

import contextmem as cm
from contextmem.spatial.fitting import sentences
from contextmem.spatial.fitting.fit import fit_group
from contextmem.spatial.paper.claims import claims_table
from contextmem.spatial.paper.replication import replicate


def fit_verdicts(group, seed):
    """What the Fit page says, without the numbers."""
    fits = fit_group(group, seed)
    said = {
        "lean": sentences.on_everyones_pull(fits)[0],
        "best account": sentences.on_accounts(sentences.accounts_scores(fits))[0],
    }
    for subject, fit in zip(group, fits, strict=True):
        said[f"pull of {subject.name}"] = sentences.on_pull(fit)
        said[f"predictions of {subject.name}"] = sentences.on_stickiness(fit.stickiness)
    return {topic: re.sub(r"[−+]?\d[\d.]*", "#", text) for topic, text in said.items()}


def verdicts(group, seed):
    claims = claims_table(replicate(group, seed)).set_index("Claim")
    return dict(claims.get("Agrees", {})) | fit_verdicts(group, seed)


if __name__ == "__main__":
    subjects = list(cm.load(sys.argv[1]).values())
    tallies = defaultdict(Counter)
    for number in range(20):
        for topic, verdict in verdicts(subjects, number).items():
            tallies[topic][verdict] += 1
    for topic, tally in tallies.items():
        print("steady " if len(tally) == 1 else "CHANGES", topic, dict(tally))
