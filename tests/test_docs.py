"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest

from contextmem.cli import main
from contextmem.coin.model.two_rate import two_rate
from tests.conftest import ROOT
from tests.samples import SAMPLE_MINDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_resolve(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    (tmp_path / "pixels.csv").write_text("who,px,py\nann,960,140\nann,1000,540\n")
    for number, name in enumerate(("patients", "controls"), 1):
        shutil.copy(ROOT / "sample_data" / f"simulated-{number}.csv", tmp_path / f"{name}.csv")
    sizes = np.repeat([0, 1, -1], [10, 30, 5])
    reaches = pd.DataFrame({"rot": sizes, "adaptation": two_rate(sizes * 1.0)})
    reaches.to_csv(tmp_path / "reaches.csv", index=False)
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in blocks(page, "python"):
        exec(code, names)
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if re.match("contextmem (run|fit|compare|export|sweep|reproduce|coin|coin-fit) ", line):
            main(shlex.split(line, comments=True)[1:])
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_ci_runs_the_readmes_test_command():
    command = next(block for block in blocks(PAGES[0], "sh") if "pytest" in block)
    assert command in (ROOT / ".ci" / "run").read_text()


def test_the_sample_datas_parameters_are_the_ones_listed():
    listed = (ROOT / "sample_data" / "README.md").read_text(encoding="utf-8")
    for number, mind in enumerate(SAMPLE_MINDS, 1):
        assert f"| simulated-{number} | {' | '.join(f'{x:g}' for x in mind[:5])} |" in listed
