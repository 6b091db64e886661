import numpy as np
import pytest

import contextmem as cm
from contextmem.spatial.fitting import own_rivals


def test_a_subject_has_no_say_in_their_own_parameters():
    scores, choice = own_rivals.held_out(np.array([[9.0, 0], [0, 1], [0, 1]]))
    assert (list(choice), list(scores)) == ([1, 0, 0], [0, 0, 0])
    assert np.isnan(own_rivals.held_out(np.array([[1.0, 2]]))[0]).all()


def mean_cosines(group, recall):
    """Written out again, so that it shares nothing with the scoring."""
    means = []
    for subject in group:
        model, person = (
            (points - subject.studied) @ (1, 1j) for points in (recall(subject), subject.recalled)
        )
        known = np.abs(model * person) > 0
        means.append(np.cos(np.angle(model[known]) - np.angle(person[known])).mean())
    return np.array(means)


def test_a_users_rival_gets_its_parameters_from_the_other_subjects(simulated):
    group = list(simulated.values())
    targets = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}

    def toward_an_edge(subject, seed):
        return {name: np.tile(at, (200, 1)) for name, at in targets.items()}

    table = cm.score_rival(cm.Rival("Edges", "dots", toward_an_edge), simulated)
    scores = np.array([mean_cosines(group, lambda _, at=at: at) for at in targets.values()])
    for row in range(len(group)):
        chosen = np.delete(scores, row, axis=1).mean(axis=1).argmax()
        assert table["cosine"][row] == pytest.approx(scores[chosen, row])
    assert table["paper"][0] > 0.3  # The first subject was simulated at the paper's setting.
    with pytest.raises(cm.InputError, match=r"\(trials, 2\)"):
        cm.score_rival(cm.Rival("Wrong", "dots", lambda subject, seed: subject.studied), simulated)
