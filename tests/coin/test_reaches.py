import numpy as np
import pandas as pd
import pytest

from contextmem import coin
from contextmem.cli import main
from contextmem.coin.data.group_mean import group_mean
from contextmem.coin.data.person import TEMPLATE, people_as_csv
from tests.conftest import refused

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
        (WIDE.replace("p1,p2", "ann,error"), "unused columns are ann, error"),
        (WIDE.replace("-15", "0"), "--opposite or --no-opposite"),
        ("subject,rotation,reach_time\na,30,0.4\n", "which column is the adaptation"),
        ("subject,rotation,hand_angle,hand_theta\na,30,1,2\n", "any of hand_angle, hand_theta"),
        ("rotation,reach,seen\n30,-20,1\n30,-22,0\n", "feedback=seen"),
        ("rotation,reach,feedback\n30,-20,2\n", "which of those mean no feedback"),
        ("rotation,reach\n" + "30,-0.4\n" * 20, "other units"),
    ],
)
def test_what_could_be_misread_is_asked_about(write, text, message):
    with refused(message):
        coin.load(write(text))


def test_columns_scale_and_sign_can_be_given(write):
    path = write("a,ann,bea\n15,0.4,0.5\n")
    people = coin.load(
        path, {"perturbation": "a", "adaptation": ["ann", "bea"]}, scale=2, opposite=True
    )
    assert [person.adaptation[0] for person in people.values()] == [-0.2, -0.25]


@pytest.mark.parametrize(
    "text", [TEMPLATE, WIDE, "subject,rot,reach,cue\n=a,30,-20,-x\n=a,-15,9,\n"]
)
def test_people_export_and_load_again(write, text):
    people = coin.load(write(text))
    again = coin.load(write(people_as_csv(people.values())))
    for name, person in people.items():
        for field in ("perturbations", "adaptation", "cues", "numbers"):
            np.testing.assert_equal(getattr(again[name], field), getattr(person, field))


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
    mean = group_mean(people).person
    assert len(people) == 4
    np.testing.assert_equal(mean.perturbations, np.repeat([0, 1, np.nan], [10, 35, 15]))
    np.testing.assert_allclose(
        mean.adaptation, clean.groupby("trial")["hand_angle"].mean() / -30, atol=1e-12
    )
    assert people[-1].perturbations[20] == (-1 if name == "counterbalanced" else 1)


# File -> what it is asked, and the answer.
ASKED = {
    "screen_angles": ("target=target_angle", {"columns": {"target": "target_angle"}}),
    "feedback_kinds": ("'online_fb', 'no_fb'", {"no_feedback": ["no_fb"]}),
    "trial_type": (
        "feedback=trial_type",
        {"columns": {"feedback": "trial_type"}, "no_feedback": ["no_cursor"]},
    ),
    "code_360": ("--no-feedback 360", {"no_feedback": [360]}),
    "wide_many": ("perturbation=COLUMN", {"columns": {"perturbation": "shift"}}),
    "offset_clamp": ("zero-error channels.*neither model covers", {"zero_error": True}),
}


@pytest.mark.parametrize("name", ASKED)
def test_the_listed_files_that_ask(reference, name):
    path = reference / "as_saved" / f"reach_{name}.csv"
    question, answer = ASKED[name]
    with refused(question):
        coin.load(path)
    people = list(coin.load(path, **answer).values())
    assert len(people) == (16 if name == "wide_many" else 4)
    for person, clean in zip(
        people, coin.load(path.with_name("reach_clean.csv")).values(), strict=False
    ):
        np.testing.assert_equal(person.perturbations, clean.perturbations)
        np.testing.assert_allclose(person.adaptation, clean.adaptation, atol=1e-9)


def experiment(sizes=(30, 30, 30)):
    rng = np.random.default_rng(0)
    unit = np.repeat([0, 1, 1], [10, 30, 10])
    learned = np.r_[np.zeros(10), 1 - 0.85 ** np.arange(40)]
    people = [
        pd.DataFrame(
            {"subject": f"p{n}", "trial": np.arange(50) + 1, "rotation": size * unit}
        ).assign(
            hand_angle=rng.normal(-size * learned, 2).round(2),
            rt=rng.integers(200, 600, 50),
            age=20 + n,
            date=np.repeat(["2024-01-05", "2024-01-06"], 25),
        )
        for n, size in enumerate(sizes)
    ]
    return pd.concat(people, ignore_index=True)


@pytest.mark.parametrize(
    ("name", "absent"),
    [("normal_feedback", 0), ("feedback_off", 1), ("cursor_hidden", 1), ("without_feedback", 1)],
)
def test_a_flags_meaning_is_never_guessed_from_its_name(name, absent, write, capsys):
    table = experiment()
    table[name] = np.where(table["trial"] > 40, absent, 1 - absent)
    for options, question in (
        ({}, f"feedback={name}"),
        ({"columns": {"feedback": name}}, "Say which of those"),
        ({"columns": {"feedback": name}, "no_feedback": ["hidden"]}, "never says hidden"),
    ):
        with refused(question):
            coin.load(table, **options)
    person = coin.load(table, {"feedback": name}, no_feedback=[absent])["p1"]
    np.testing.assert_equal(person.perturbations, np.repeat([0, 1, np.nan], [10, 30, 10]))
    assert not np.isnan(coin.load(table, {"feedback": None})["p1"].perturbations).any()


@pytest.mark.parametrize(
    ("columns", "question"),
    [
        ({"fb_type": (1, 2)}, "feedback=fb_type"),
        ({"cond": ("rot30", "nofb1")}, "feedback=cond"),
        ({"phase": ("learn", "no_feedback")}, "feedback=phase"),
        ({"fbi": (1, 1), "clampi": (0, 1)}, "clampi.*neither model covers"),
        ({"seen": (1, 0), "cond": ("a", "b"), "hit": (0, 1)}, r"seen \(.*\) or cond \([^)]*\) may"),
    ],
)
def test_any_column_that_could_mark_feedback_is_named(columns, question):
    table = experiment()
    marks = {name: np.where(table["trial"] > 40, *pair[::-1]) for name, pair in columns.items()}
    with refused(question):
        coin.load(table.assign(**marks))


def test_a_code_counts_beside_a_feedback_column():
    table = experiment().assign(feedback=lambda rows: (rows["trial"] != 12) * 1)
    table.loc[table["trial"] > 40, "rotation"] = 360
    person = coin.load(table, no_feedback=[360])["p0"]
    assert list(np.flatnonzero(np.isnan(person.perturbations)) + 1) == [12, *range(41, 51)]


def test_angles_from_0_to_360_and_rows_sorted_by_something_else():
    table = experiment((-30, 30, 30))
    expected = coin.load(table)["p0"].adaptation
    turned = table.assign(rotation=table["rotation"] % 360, hand_angle=table["hand_angle"] % 360)
    assert coin.load(turned)["p0"].adaptation == pytest.approx(expected)
    with refused("trial=trial_num"):
        coin.load(table.rename(columns={"trial": "trial_num"}).sort_values("rt"))


@pytest.mark.parametrize(
    ("names", "count"), [("p1,P2,p3b", 3), ("ann,time1,time2", 0), ("p1,p2,cy", 0)]
)
def test_a_wide_table_never_loses_or_invents_a_person(write, names, count):
    path = write(f"rotation,{names}\n0,0.5,1.5,2.5\n30,-20.5,-21.5,-22.5\n")
    if count:
        assert len(coin.load(path)) == count
    else:
        with refused("which column is the adaptation"):
            coin.load(path)


def test_ticking_a_clamp_does_not_make_it_a_channel(write):
    table = experiment().assign(kind=lambda rows: np.where(rows["trial"] > 40, "Clamped", "seen"))
    options = ["--columns", "feedback=kind", "--no-feedback", "clamped"]
    with pytest.raises(SystemExit, match="neither model covers"):
        main(["coin-fit", str(write(table.to_csv(index=False))), *options])


def test_targets_all_round_the_circle_are_subtracted_and_wrapped():
    table = experiment()
    aim = np.resize([0, 45, 180, 315], len(table))
    on_screen = table.assign(goal=aim, hand_angle=(table["hand_angle"] + aim) % 360)
    with refused("target=goal") as question:
        coin.load(on_screen)
    assert "--scale" not in str(question.value)
    found = coin.load(on_screen, {"target": "goal"})["p2"].adaptation
    assert found == pytest.approx(coin.load(table)["p2"].adaptation)


def test_stages_that_restart_are_not_blamed_on_the_rotation():
    table = experiment().assign(stage=lambda rows: np.where(rows["trial"] > 10, "b", "a"))
    table["trial"] -= 10 * (table["trial"] > 10)
    with refused("stage tells them apart"):
        coin.load(table)
    assert len(coin.load(table, {"phase": "stage"})["p0"].adaptation) == 50


@pytest.mark.parametrize("in_blocks", [False, True])
def test_a_missing_row_and_another_size_are_named_beside_the_mean(in_blocks):
    table = experiment((15, 60, 60))
    expected = (table["hand_angle"] / -np.repeat([15, 60, 60], 50)).groupby(table["trial"]).mean()
    if in_blocks:
        table["block"], table["trial"] = divmod(table["trial"] - 1, 25)
    mean, differences = group_mean(list(coin.load(table.drop(index=16)).values()))
    assert "p0 lacks trial 17" in differences
    assert "15 for p0; 60 for p1, p2" in differences
    np.testing.assert_allclose(mean.adaptation, expected.mask(expected.index == 17))


def test_another_schedule_is_named_in_place_of_a_mean():
    table = experiment()
    table.loc[120:, "rotation"] = 0
    mean, differences = group_mean(list(coin.load(table, opposite=True).values()))
    assert (mean, differences[:18]) == (None, "The schedule of p2")


def test_the_real_reaching_experiment(reference):
    people = coin.load(reference / "user_files" / "reach_two_rate.csv")
    mean = group_mean(list(people.values())).person
    assert len(people) == 17
    np.testing.assert_equal(mean.perturbations, np.repeat([0, -1, 1, np.nan], [32, 100, 12, 20]))
    assert mean.adaptation[100:132].mean() == pytest.approx(-0.9, abs=0.05)


def test_degrees_need_parameters_in_degrees():
    schedule = np.repeat([0, 1.0], 20)
    with refused("divide the perturbations by 30"):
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
