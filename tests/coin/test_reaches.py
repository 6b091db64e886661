import numpy as np
import pandas as pd
import pytest

from contextmem import InputError, coin
from contextmem.coin.data.person import TEMPLATE, group_mean, people_as_csv

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WIDE = "trial,rotation,p1,p2\n1,0,3,-3\n2,30,-15,NA\n3,NA,-30,-33\n"
FORMS = {
    "wide": WIDE,
    "wide, with extras": "TN,target,rot,SEM,p1,p2,Mean\n1,45,0,1,3,-3,0\n"
    "2,90,30,1,-15,,-15\n3,0,clamp,1,-30,-33,-31\nMean,,,1,2,3,4\n",
    "long": "Subject;Trial;Rotation;Reach\np2;3;channel;-33\np1;1;0;3,0\np1;2;30;-15\n"
    "p2;2;30;\nHave a rest\np1;3;;-30\np2;1;0;-3\n",
    "blocks": "block,trial,rotation,p1,p2\n2,1,NA,-30,-33\n1,1,0,3,-3\n1,2,30,-15,\n",
    "phases": "phase,trial,field,p1,p2\nwarm,1,null,3,-3\nwarm,2,30,-15,-999\n"
    "after,1,No-Feedback,-30,-33\n",
    "feedback": "trial,perturbation,cursorVisible,p1,p2\n1,0,TRUE,3,-3\n2,30,TRUE,-15,\n"
    "3,30,FALSE,-30,-33\n",
    "clamp": "trial,perturbation,is_clamp,p1,p2\n1,0,0,3,-3\n2,30,0,-15,\n3,0,1,-30,-33\n",
    "the same sign": "trial,rotation,p1,p2\n1,0,-3,3\n2,30,15,NA\n3,NA,30,33\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_people(write, form):
    people = coin.load(write(FORMS[form]))
    assert set(people) == {"p1", "p2"}
    np.testing.assert_equal(people["p2"].perturbations, [0, 1, np.nan])
    np.testing.assert_allclose(
        [people["p1"].adaptation, people["p2"].adaptation], [[-0.1, 0.5, 1], [0.1, np.nan, 1.1]]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("-15", "ten"), "row 3, column 'p1'"),
        (WIDE.replace("3,NA", "2,NA"), "twice"),
        (WIDE.replace("p1,p2", "ann,error"), "adaptation=ann,adaptation=error"),
        (WIDE.replace("-15", "0"), "opposite="),
        ("subject,rotation,reach_time\na,30,0.4\n", "which column is the adaptation"),
        ("subject,rotation,hand_angle,hand_theta\na,30,1,2\n", "any of hand_angle, hand_theta"),
        ("rotation,hand,feedback_type\n30,-20,1\n", "which column is the feedback"),
        ("rotation,hand,feedback\n30,-20,2\n", "whether there was feedback"),
        ("rotation,hand\n" + "30,-0.4\n" * 20, "other units"),
    ],
)
def test_what_could_be_misread_is_asked_about(write, text, message):
    with pytest.raises(InputError, match=message):
        coin.load(write(text))


def test_columns_scale_and_sign_can_be_given(write):
    path = write("a,ann,bea\n15,0.4,0.5\n")
    people = coin.load(
        path, {"perturbation": "a", "adaptation": ["ann", "bea"]}, scale=2, opposite=True
    )
    assert [person.adaptation[0] for person in people.values()] == [-0.2, -0.25]


@pytest.mark.parametrize(
    "text", [TEMPLATE, WIDE, "subject,rot,hand,cue\n=a,30,-20,-x\n=a,-15,9,\n"]
)
def test_people_export_and_load_again(write, text):
    people = coin.load(write(text))
    again = coin.load(write(people_as_csv(people.values())))
    np.testing.assert_equal(
        [vars(each) for each in again.values()], [vars(each) for each in people.values()]
    )


@pytest.mark.parametrize(
    "name",
    [
        "clean",
        "feedback_column",
        "words",
        "counterbalanced",
        "phase_restarts",
        "short_names",
        "wide_extras",
    ],
)
def test_the_listed_files(reference, name):
    clean = pd.read_csv(reference / "as_saved" / "reach_clean.csv")
    people = list(coin.load(reference / "as_saved" / f"reach_{name}.csv").values())
    mean = group_mean(people)
    assert len(people) == 4
    np.testing.assert_equal(mean.perturbations, np.repeat([0, 1, np.nan], [10, 35, 15]))
    np.testing.assert_allclose(
        mean.adaptation, clean.groupby("trial")["hand_angle"].mean() / -30, atol=1e-12
    )
    assert people[-1].perturbations[20] == (-1 if name == "counterbalanced" else 1)


def test_the_real_reaching_experiment(reference):
    people = coin.load(reference / "user_files" / "reach_two_rate.csv")
    mean = group_mean(list(people.values()))
    assert len(people) == 17
    np.testing.assert_equal(mean.perturbations, np.repeat([0, -1, 1, np.nan], [32, 100, 12, 20]))
    assert mean.adaptation[100:132].mean() == pytest.approx(-0.9, abs=0.05)


def test_degrees_need_parameters_in_degrees():
    schedule = np.repeat([0, 1.0], 20)
    with pytest.raises(InputError, match="divide the perturbations by 30"):
        coin.simulate(30 * schedule)
    usual = coin.Parameters()
    scaled = coin.Parameters(**{f"sigma_{n}": 30 * getattr(usual, f"sigma_{n}") for n in "qsmdb"})
    in_degrees = coin.simulate(30 * schedule, parameters=scaled).motor_output.mean(axis=0)
    assert in_degrees / 30 == pytest.approx(
        coin.simulate(schedule).motor_output.mean(axis=0), abs=0.02
    )


def test_feedback_with_no_perturbation_is_not_taken_for_a_channel_trial(write):
    text = "trial,rotation,feedback,hand_angle\n1,30,1,2\n2,,1,9\n3,30,1,14\n"
    with pytest.raises(ValueError, match=r"row 3, column 'rotation'.*write 0"):
        coin.load(write(text))
