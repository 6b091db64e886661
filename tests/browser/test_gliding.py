"""During a drag the picture is a blend of stops, and moves only as far as the slider does."""

import numpy as np
import pytest
from playwright.sync_api import expect

import contextmem as cm
from contextmem.spatial.data.demonstrations import DEMONSTRATIONS
from contextmem.spatial.player.dials import DIALS
from tests.browser.test_motor import choose
from tests.driving import playhead, showing, slider

# Holds the thumb at each position until its stops are there, without letting it come to rest.
WALK = """async (range, [positions, fields]) => {
  const { player } = document.querySelector(".cm-player").parentElement;
  const { following } = player;
  const pictures = [];
  for (const position of positions) {
    range.value = position;
    do {
      range.dispatchEvent(new Event("input"));
      clearTimeout(following.rest);
      await new Promise(requestAnimationFrame);
    } while (
      [...following.questions.values()].some(({ question }) => !question.isAhead) ||
      following.glides.some((glide) => glide.isMoving || glide.kind === "behind")
    );
    const scene = player.view.scenes.at(-1);
    pictures.push(fields.map((field) => [...scene[field]].join(" ")));
  }
  return pictures;
}"""


def walk(page, label, positions, *fields):
    pictures = slider(page, label).evaluate(WALK, [list(positions), fields])
    return [np.loadtxt(texts, ndmin=2) for texts in zip(*pictures, strict=True)]


def travel(pictures):
    return np.nansum(np.abs(np.diff(pictures, axis=0))) / np.nansum(
        np.abs(pictures[-1] - pictures[0])
    )


def cells(subject, **settings):
    matrix = cm.run_filter(subject, n_runs=32, **settings).similarity()
    return 100 * matrix[np.tril_indices(len(matrix), -1)]


def test_between_two_stops_the_matrix_is_their_weighted_mean_and_the_rest_is_exact(
    visit, simulated
):
    page = visit()
    rhos = np.array(DIALS["rho"].positions)
    matrix, staying, why = walk(page, "Stickiness", [26, 30], "similarity", "staying", "why")
    ends = [cells(simulated["simulated-1"], rho=rhos[stop]) for stop in (21, 42)]
    assert matrix[1] == pytest.approx((12 * ends[0] + 9 * ends[1]) / 21, abs=0.51)
    assert staying == pytest.approx(rhos[[26, 30], None] ** [1, 5, 10], abs=1e-6)
    # Given the beliefs, leaving is in proportion to 1 - ρ.
    leaving = (1 - why[:, 0]) / (1 - rhos[[26, 30]])
    assert leaving[0] == pytest.approx(leaving[1], abs=0.003)
    showing(page, f"ρ {rhos[30]:g}, σx 0.1, 100 particles, seed 0, from nearby settings")


@pytest.mark.parametrize(
    ("address", "label", "field", "most"),
    [
        ("", "Stickiness", "similarity", 4.5),
        ("compare?view=pair&alpha_b=0.01", "Concentration", "similarity", 2),
        ("learn?step=trial", "Stickiness", "why", 2),
        ("motor", "Retention", "output", 2.5),
    ],
)
def test_a_sweep_travels_little_further_than_its_ends_are_apart(visit, address, label, field, most):
    page = visit(address)
    if "pair" in address:
        page.get_by_role("tab", name="Setting B").click()
    (pictures,) = walk(page, label, range(0, 251, 5), field)
    assert 1 <= travel(pictures) < most
    # It holds still only where the thumb snaps to its mark.
    assert (np.nansum(np.abs(np.diff(pictures, axis=0)), axis=1) == 0).sum() <= 2


def test_an_offline_page_glides_over_its_whole_range(visit, simulated, tmp_path):
    subject = simulated["simulated-2"]
    cm.show(subject, rho=0.98, n_runs=2).save(tmp_path / "page.html")
    page = visit((tmp_path / "page.html").as_uri(), offline=True)
    showing(page, "ρ 0.98,")
    matrix, staying = walk(page, "Stickiness", range(0, 251, 10), "similarity", "staying")
    assert staying[:, 0] == pytest.approx(DIALS["rho"].positions[::10])
    assert np.abs(np.diff(matrix, axis=0)).sum(axis=1).all()
    (recall,) = walk(page, "Memory noise", [200], "model")
    run = cm.run_filter(subject, rho=0.99, n_runs=2)
    assert recall[0] == pytest.approx(run.recall(DIALS["sigma_x"].positions[200]).ravel(), abs=0.01)


def test_one_mind_is_certain_again_when_the_finger_rests(visit):
    page = visit("?particles=1&average=1")
    walk(page, "Stickiness", [30], "similarity")
    slider(page, "Stickiness").evaluate("""(range) => {
      range.value = 31;
      range.dispatchEvent(new Event("input"));
    }""")
    showing(page, "1 particle, seed 0, 1 run")
    drawn = (
        "[...document.querySelector('.cm-player').parentElement.player.view.scenes[0].similarity]"
    )
    assert set(page.evaluate(drawn)) == {0, 100}


def test_a_demonstration_opens_on_its_telling_trial_unless_a_link_says_otherwise(visit):
    page = visit("?subject=simulated-demo-return")
    assert playhead(page) == DEMONSTRATIONS["simulated-demo-return"].trial == 25
    choose(page, "Subject", "simulated-2")
    expect(page.get_by_text("Trial 200 of 200")).to_be_visible()
    choose(page, "Subject", "one place or three")
    expect(page.get_by_text("Trial 35 of 36")).to_be_visible()
    assert playhead(visit("?subject=simulated-demo-return&at=7")) == 7


def test_memory_noise_straight_after_stickiness_keeps_the_new_matrix(visit, simulated):
    page = visit("?alpha=1")
    for label, position, events in (
        ("Stickiness", 21, ["input", "change"]),
        ("Memory", 60, ["input"]),
    ):
        slider(page, label).evaluate(
            """(range, [position, events]) => {
              range.value = position;
              for (const type of events) range.dispatchEvent(new Event(type));
            }""",
            [position, events],
        )
    rho = DIALS["rho"].positions[21]
    page.wait_for_url(f"**rho={rho}&**")
    (matrices,) = walk(page, "Memory noise", range(10, 250, 40), "similarity")
    expected = cells(simulated["simulated-1"], alpha=1, rho=rho)
    assert np.abs(matrices[-3:] - expected).max() < 0.51


def test_going_there_and_back_leaves_no_word_of_it(visit):
    page = visit("?particles=10000")
    slider(page, "Stickiness").evaluate("""(range) => {
      for (const key of ["ArrowLeft", "ArrowRight"])
        range.dispatchEvent(new KeyboardEvent("keydown", { key }));
    }""")
    showing(page, "ρ 0.9, σx 0.1, 10,000 particles, seed 0, 1 run")
    page.wait_for_selector(".cm-player[data-live=false]")
