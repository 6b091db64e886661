import os
import subprocess
import sys

from tests.conftest import ROOT

USE_A_KERNEL = """
import numpy as np
from contextmem.analysis.scores import agreement
print(agreement(np.array([0, 0, 1]), np.array([1, 1, 2])), sum(agreement.stats.cache_hits.values()))
"""


def result_and_cache_hits(**environment):
    command = [sys.executable, "-c", USE_A_KERNEL]
    return subprocess.check_output(
        command, cwd=ROOT, env=os.environ | environment, text=True
    ).split()


def test_a_damaged_cache_is_rebuilt(tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert result_and_cache_hits(**cache) == ["1.0", "0"]
    for pattern in ("*.nbc", "*.nbi"):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(path.read_bytes()[:40])
        assert result_and_cache_hits(**cache) == ["1.0", "0"]
    assert result_and_cache_hits(**cache) == ["1.0", "1"]


def test_with_nowhere_to_write_kernels_still_run(write):
    # Root can write anywhere, so the only place on offer is made one that cannot exist.
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(write("") / "below-a-file"),
    }
    assert result_and_cache_hits(**nowhere) == ["1.0", "0"]
