"""A reading is checked against the rest of the table, and asked about if they disagree."""

import re
from ast import literal_eval

import numpy as np
import pandas as pd
import pytest

import contextmem as cm
from contextmem.cli import main
from contextmem.spatial.data.writing import subjects_as_csv
from tests.conftest import ROOT, refused

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

POSITIONS = ["x", "y", "x_resp", "y_resp"]
ROWS = pd.concat(
    [pd.read_csv(ROOT / "sample_data" / f"simulated-{n}.csv") for n in (2, 5, 7)], ignore_index=True
)
ONE = ROWS[ROWS["subject"] == "simulated-2"]
IS_DOT = ROWS["horizon"].isna()


def summary(subjects):
    return [
        (
            each.studied.tolist(),
            np.nan_to_num(each.recalled).tolist(),
            each.predictions.position.tolist(),
        )
        for each in subjects.values()
    ]


@pytest.mark.parametrize("has_trials", [True, False])
@pytest.mark.parametrize(
    ("names", "hint"),
    [
        ({"subject": "name"}, "subject=name"),
        ({"subject": "vp"}, "subject=vp"),
        ({"x_resp": "respx", "y_resp": "respy"}, "x_resp=respx,y_resp=respy"),
        (
            {"x_resp": "a", "y_resp": "b"},
            "x_resp=a,y_resp=b. If the dots, give --columns x=a,y=b,x_resp=x,y_resp=y",
        ),
        ({"horizon": "steps_ahead"}, "horizon=steps_ahead"),
        ({"horizon": "k"}, "horizon=k"),
    ],
)
def test_a_column_that_could_fill_a_role_is_named_with_its_remedy(names, hint, has_trials):
    table = ROWS.rename(columns=names).drop(columns=[] if has_trials else "trial")
    with refused(hint):
        cm.load(table)
    assert summary(cm.load(table, columns=names)) == summary(cm.load(ROWS))


def test_pasting_each_remedy_in_turn_reads_the_table():
    table = ROWS.rename(columns={"subject": "vp", "x_resp": "respx", "y_resp": "respy"})
    columns = {}
    for _ in range(2):
        with pytest.raises(cm.InputError) as asked:
            cm.load(table, columns=columns)
        columns = literal_eval(re.search(r"columns=({.*?})", str(asked.value))[1])
    assert summary(cm.load(table, columns=columns)) == summary(cm.load(ROWS))


def test_none_settles_a_question():
    table = (
        ROWS[IS_DOT]
        .drop(columns="trial")
        .rename(columns={"subject": "vp", "x_resp": "a", "y_resp": "b"})
    )
    (merged,) = cm.load(table, columns={"subject": None, "x_resp": None}).values()
    assert (len(merged.studied), merged.missing) == (600, ["responses", "predictions"])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("dropped", [[], ["subject", "trial"], ["x_resp", "y_resp", "horizon"]])
def test_reaction_time_age_and_date_raise_nothing(seed, dropped):
    rng = np.random.default_rng(seed)
    table = (ONE if len(dropped) < 3 else ONE[IS_DOT[ONE.index]]).drop(columns=dropped)
    count = len(table)
    table = table.assign(
        latency=rng.gamma(4, 0.1, count).round(3),
        rt_ms=rng.integers(300, 900, count),
        elapsed=np.linspace(0, 1, count).round(4),
        age=23,
        when=np.where(np.arange(count) < 90, "2024-03-01", "2024-03-02"),
        correct=rng.integers(0, 2, count),
    )
    assert [len(each.studied) for each in cm.load(table).values()] == [200]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda rows: rows[["y_resp", "x_resp"]].to_numpy(),
        lambda rows: rows[["x_resp", "y_resp"]].to_numpy() * (1, -1),
        lambda rows: rows[["x_resp", "y_resp"]].to_numpy()[::-1] * 0,
        lambda rows: rows[["x_resp", "y_resp"]].sample(frac=1, random_state=0).to_numpy(),
    ],
)
def test_one_person_whose_responses_stray_is_named(spoil, write):
    table = ROWS.copy()
    theirs = table["subject"] == "simulated-5"
    table.loc[theirs, ["x_resp", "y_resp"]] = spoil(table[theirs])
    with refused(r"responses of simulated-5, in x_resp, y_resp.*--as-is"):
        cm.load(table)
    taken = cm.load(table, as_is=True)
    assert summary(cm.load(write(subjects_as_csv(taken.values())))) == summary(taken)


@pytest.mark.parametrize("has_trials", [True, False])
def test_a_condition_column_makes_groups_and_a_person_may_be_in_two(has_trials, write, capsys):
    table = ROWS.assign(cond=np.where(ROWS["subject"] == "simulated-7", "B", "A"))
    table = table.replace({"subject": {"simulated-2": 1, "simulated-5": 2, "simulated-7": 1}})
    table = table.drop(columns=[] if has_trials else "trial")
    with refused("cond") as question:
        cm.load(table)
    assert "block=" not in str(question.value)
    everyone = cm.load(table, columns={"group": "cond"})
    assert list(everyone) == ["A/1", "A/2", "B/1"]
    assert summary(everyone) == summary(cm.load(ROWS))
    assert list(cm.load(table, columns={"group": "cond"}, group="B")) == ["1"]
    with refused("there are A, B"):
        cm.load(table, columns={"group": "cond"}, group="C")
    main(["run", str(write(table.to_csv(index=False))), "--columns", "group=cond", "--group", "B"])
    assert capsys.readouterr().out.count("\n1,") == 200


def test_a_horizon_with_no_header_is_not_taken_for_a_subject(write):
    table = ONE.drop(columns="subject").fillna({"horizon": 0}).ffill()
    columns = dict(zip(["trial", *POSITIONS], "12345", strict=True))
    with refused("horizon=7"):
        cm.load(write(table.to_csv(index=False, header=False)), columns=columns)


def other_predictions(table):
    return table.assign(x_resp=table["x_resp"].mask(table["horizon"] > 1, 0.123))


def mended(table):
    return table.assign(x_resp=table["x_resp"].mask(table.index == 5, 0.9))


@pytest.mark.parametrize(
    "correct",
    [
        other_predictions,
        lambda table: other_predictions(table).query("horizon > 0").drop(columns=["x", "y"]),
        lambda table: table.assign(horizon=table["horizon"].replace(5, 4)),
        lambda table: table.assign(**{name: table[name] * 400 / 405 for name in POSITIONS}),
        mended,
        lambda table: table.query("trial > 1"),
        lambda table: table.round(2),
        lambda table: mended(table).assign(subject="another name"),
    ],
)
def test_a_corrected_copy_is_never_counted_beside_the_first(write, correct):
    files = [
        write(ONE.to_csv(index=False), "a.csv"),
        write(correct(ONE).to_csv(index=False), "b.csv"),
    ]
    with refused(r"b\.csv has another version of the data of simulated-2"):
        cm.load(files)


def test_people_who_saw_the_same_dots_are_different_people(write):
    rng = np.random.default_rng(0)
    dots = ONE[IS_DOT[ONE.index]]
    noisy = [
        dots.assign(
            x_resp=dots["x"] + rng.normal(0, 0.05, 200).round(2),
            y_resp=dots["y"] + rng.normal(0, 0.05, 200).round(2),
        )
        for _ in range(30)
    ]
    assert (
        len(cm.load([write(each.to_csv(index=False), f"{n}.csv") for n, each in enumerate(noisy)]))
        == 30
    )


def test_predictions_need_no_columns_for_dots(write):
    asked = ROWS[~IS_DOT].drop(columns=["x", "y", "block"])
    files = (
        write(asked.to_csv(index=False), "a.csv"),
        write(ROWS[IS_DOT].to_csv(index=False), "b.csv"),
    )
    assert summary(cm.load(files)) == summary(cm.load(ROWS))


@pytest.mark.filterwarnings("error:Boolean Series")
def test_what_a_response_on_its_own_row_carries_is_no_horizon():
    dots = ONE[IS_DOT[ONE.index]].drop(columns=["trial", "horizon"])
    clicks = dots.drop(columns=["x", "y"]).assign(correct=np.arange(200) % 2, confidence=3)
    table = pd.concat([dots.drop(columns=POSITIONS[2:]), clicks]).sort_index(kind="stable")
    assert summary(cm.load(table)) == summary(cm.load(dots))
    assert len(cm.load(dots[["x", "y"]].assign(rt=1))) == 1


@pytest.mark.parametrize(
    "names", [("S1_A_1", "S2_B_1", "S3_A_2"), ("3f2a-11e9-8", "7b1c-22d0-4", "9")]
)
def test_identifiers_are_not_taken_for_dates(names):
    table = ROWS[IS_DOT].drop(columns=["subject", "trial"]).assign(who=np.repeat(names, 200))
    with refused("subject=who"):
        cm.load(table)


def test_responses_in_other_units_are_noticed():
    table = ONE.assign(mx=ONE["x_resp"] * 400 + 960, my=540 - ONE["y_resp"] * 400)
    with refused("mx, my may hold the responses"):
        cm.load(table[IS_DOT[ONE.index]].drop(columns=POSITIONS[2:]))
