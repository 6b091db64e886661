import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.slow

AGREEMENT = """
import numpy as np
from contextmem.spatial.runs.scores import agreement
print(agreement(np.array([0, 0, 1]), np.array([1, 1, 2])), sum(agreement.stats.cache_hits.values()))
"""
# Like the real kernels, it reads a field of coin.model.parameters.Model by way of another file.
PROBE = """
from contextmem.coin.model.inference import transition_weight
from contextmem.core.compiled import kernel

@kernel
def alpha_of(model):
    return model.alpha
"""
USE_THE_PROBE = """
from contextmem.coin.model.parameters import Parameters, as_model
from contextmem.probe import alpha_of
print(alpha_of(as_model(Parameters(alpha=7, gamma=3))), sum(alpha_of.stats.cache_hits.values()))
"""


def result_and_cache_hits(code=AGREEMENT, cwd=ROOT, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(
        command, cwd=cwd, env=os.environ | environment, text=True
    ).split()


def zero_the_machine_code(content):
    start = content.index(b"\x7fELF") + 64 if b"\x7fELF" in content else len(content) // 4
    return content[:start] + bytes(4096) + content[start + 4096 :]


def test_a_damaged_cache_is_rebuilt(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert result_and_cache_hits(**cache) == ["1.0", "0"]
    for pattern, damage in [
        ("*.nbc", zero_the_machine_code),
        ("*.nbc", lambda content: content[:40]),
        ("*.nbi", lambda content: content[:40]),
    ]:
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(damage(path.read_bytes()))
        assert result_and_cache_hits(**cache) == ["1.0", "0"]
    assert result_and_cache_hits(**cache) == ["1.0", "1"]


def test_an_edit_to_a_file_that_a_kernel_depends_on_recompiles_it(tmp_path):
    package = tmp_path / "contextmem"
    shutil.copytree(ROOT / "contextmem", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "probe.py").write_text(PROBE)
    assert result_and_cache_hits(USE_THE_PROBE, tmp_path) == ["7.0", "0"]

    with (package / "spatial" / "model" / "settings.py").open("a") as unrelated:
        unrelated.write("# An edit.\n")
    assert result_and_cache_hits(USE_THE_PROBE, tmp_path) == ["7.0", "1"]

    parameters = package / "coin" / "model" / "parameters.py"
    fields = "    gamma: float\n", "    alpha: float\n"
    source = parameters.read_text(encoding="utf-8")
    assert "".join(fields) in source
    parameters.write_text(source.replace("".join(fields), "".join(fields[::-1])), encoding="utf-8")
    assert result_and_cache_hits(USE_THE_PROBE, tmp_path) == ["7.0", "0"]


def test_with_nowhere_to_write_kernels_still_run(write):
    # Root can write anywhere, so the only place on offer is made one that cannot exist.
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(write("") / "below-a-file"),
    }
    assert result_and_cache_hits(**nowhere) == ["1.0", "0"]


def test_without_numbas_private_classes_kernels_still_run():
    removed = "import numba.core.caching; del numba.core.caching.IndexDataCacheFile\n"
    assert result_and_cache_hits(removed + AGREEMENT) == ["1.0", "0"]
