import pytest

from contextmem.spatial.data.subject import dots_only, first_trials
from contextmem.spatial.learning.ui.tour import STEPS
from tests.conftest import ROOT
from tests.ui.pages import open_page, texts


@pytest.mark.slow
@pytest.mark.parametrize("name", [path.stem for path in sorted((ROOT / "pages").glob("*.py"))])
def test_every_page_opens(name):
    assert not open_page(name).error


@pytest.mark.parametrize("name", ["explore", "compare", "paper", "questions"])
@pytest.mark.parametrize("count", [1, 30])
def test_pages_cope_with_a_lone_subject(simulated, name, count):
    whole = first_trials(simulated["simulated-1"], count)
    for subject in (dots_only("bare", whole.studied), whole):
        page = open_page(name, own=[subject], subject=f"mine/{subject.name}")
        assert not page.error
        if subject.name == "bare" and name != "explore":
            assert "no responses" in (texts(page.caption) + texts(page.markdown)).lower()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["explore", "compare", "paper", "questions"])
@pytest.mark.parametrize("subject", ["simulated-line", "simulated-ring"])
def test_pages_open_on_a_line_and_a_ring(name, subject):
    page = open_page(name, subject=subject)
    assert not page.error
    assert not page.toast
    assert ("about dots in a circle" in texts(page.info)) == (name == "paper")


def test_a_link_sets_the_controls_even_between_steps():
    page = open_page("explore", subject="simulated-3", alpha="0.05", rho="0.5", seed="7")
    assert [page.session_state["settings"][key] for key in ("alpha", "rho")] == [0.05, 0.5]
    assert page.number_input("control_seed").value == 7
    assert not page.toast
    next(button for button in page.button if button.label == "Reset").click().run()
    assert page.session_state["settings"]["alpha"] == 0.01
    assert page.selectbox("control_subject").value == "simulated-3"


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("explore", "alpha", "nan"),
        ("explore", "rho", "1"),
        ("explore", "particles", "1e99"),
        ("explore", "seed", "9" * 5000),
        ("explore", "subject", "../../etc/passwd"),
        ("explore", "method", "![x](y)"),
        ("explore", "average", "0"),
        ("explore", "at", "soon"),
        ("learn", "step", "8"),
        ("motor", "coin_max_contexts", "2.5"),
        ("motor", "spontaneous-recovery_phases_1", "99999999x1"),
        ("motor", "spontaneous-recovery_phases_1", "5xinf"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unusable_link_gets_a_notice_and_a_working_page(name, key, value):
    page = open_page(name, **{key: value})
    assert f"The link's {key}" in texts(page.toast)
    assert not page.error


def test_simulated_data_is_no_replication():
    page = open_page("paper")
    assert "no replication" in texts(page.info)
    assert "8 simulated subjects" in texts(page.caption)


@pytest.mark.parametrize("step", [key for key, step in STEPS.items() if step.question])
def test_each_question_hides_its_answer_until_asked(step):
    page = open_page("learn", step=step)
    question = STEPS[step].question
    assert question.why not in texts(page.markdown)
    assert "Right" in texts(page.radio[0].set_value(question.answer).run().markdown)


def test_an_edited_schedule_and_the_cap_come_from_the_link():
    link = {"spontaneous-recovery_phases_1": "9x0,9x1xa,9x-1,9xC", "coin_max_contexts": "2"}
    page = open_page("motor", **link)
    assert list(page.session_state["start_spontaneous-recovery_phases_1"]["length"]) == [9] * 4
    assert "used up their contexts" in texts(page.warning)


def test_an_empty_class_code_changes_nothing():
    page = open_page("play", **{"class": "AAAAA"})
    page.text_input("typed_code").set_value(" ").run()
    assert page.session_state["settings"]["class"] == "AAAAA"


def test_a_rest_that_would_pass_the_limit_leaves_the_page_whole():
    page = open_page("motor", runs="1", **{"spontaneous-recovery_phases_1": "4900x1,90xC"})
    next(each for each in page.button if "Add a rest" in each.label).click().run()
    assert "5,000" in texts(page.toast)
    assert not page.error
    assert page.session_state["settings"]["spontaneous-recovery_phases_1"] == "4900x1,90xC"
