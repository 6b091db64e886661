import numpy as np
import pytest

from contextmem import InputError
from contextmem.coin.data.reaches import read_reaches, suggest_reach_columns
from contextmem.tables.file_cells import File
from contextmem.tables.table import read_tables

WIDE = "trial,rotation,ann,bea\n1,0,1,-1\n2,30,-10,NA\n3,NA,-20,-22\n"
LONG = (
    "Subject;Trial;Rotation;Reach\nbea;3;channel;-22\nann;1;0;1,0\nann;2;30;-10\n"
    "Have a rest\nann;3;;-20\nbea;1;0;-1\n"
)
BLOCKS = "block,trial,rotation,ann,bea\n2,1,NA,-20,-22\n1,1,0,1,-1\n1,2,30,-10,\n"
RENAMED = "subj,Trial Number,field,hand,rt\nann,3,C,-20,1\nann,1,null,1,1\nann,2,30,-10,1\n"
RENAMED += "bea,1,null,-1,1\nbea,3,C,-22,1\n"


def read(content):
    (table,) = read_tables(File("reach.csv", content))
    return read_reaches(table, suggest_reach_columns(table))


@pytest.mark.parametrize("text", [WIDE, LONG, BLOCKS, RENAMED])
def test_long_and_wide_agree(text):
    reaches = read(text.encode())
    np.testing.assert_equal(reaches.schedule, [0, 30, np.nan])
    np.testing.assert_equal(
        reaches.adaptation(10, True).to_numpy(), [[-0.1, 0.1], [1, np.nan], [2, 2.2]]
    )
    assert (reaches.size, reaches.seems_opposite) == (30, True)
    assert len(reaches.notes) == (text is LONG)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("-10", "ten"), "row 3, column 'ann'"),
        (WIDE.replace("3,NA", "2,NA"), "twice"),
        (LONG.replace("bea;1;0", "bea;1;5"), "differs between people"),
    ],
)
def test_bad_files_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode())


def test_codes_and_gaps_are_reported():
    reaches = read(b"trial,rotation,subject_1,subject_2\n1,0,-999,1\n5,30,2,3\n")
    np.testing.assert_equal(reaches.measured.to_numpy(), [[np.nan, 1], [2, 3]])
    assert "-999" in reaches.notes[0]
    assert "missing after 1" in reaches.notes[1]


def test_the_real_reaching_experiment(reference):
    reaches = read((reference / "user_files" / "reach_two_rate.csv").read_bytes())
    assert reaches.measured.shape == (164, 17)
    np.testing.assert_equal(reaches.schedule, np.repeat([0, -30, 30, np.nan], [32, 100, 12, 20]))
    late = reaches.adaptation(reaches.size, reaches.seems_opposite).iloc[100:132]
    assert late.mean(axis=None) == pytest.approx(-0.9, abs=0.05)
