"""The manual's nginx recipe, run on loopback."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from contextmem.spatial.playing import classes
from tests import driving
from tests.browser.test_class import at_the_last_step, finish
from tests.browser.test_importing import OWN, drop, see
from tests.conftest import ROOT, unavailable
from tests.test_docs import blocks

MANUAL = ROOT / "docs" / "serving.md"
AROUND = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; TEMPORARY RECIPE }"""
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, port, app_port, path):
    if not (program := shutil.which("nginx")):
        unavailable("no nginx on PATH")
    (recipe,) = blocks(MANUAL, "nginx")
    recipe = recipe.replace("listen 8080", f"listen 127.0.0.1:{port}")
    recipe = recipe.replace(":8501", f":{app_port}").replace("location /", f"location {path}/")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        AROUND.replace("TEMPORARY", temporary).replace("RECIPE", recipe)
    )
    with subprocess.Popen([program, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            driving.wait_for_port(port, process)
            yield
        finally:
            process.terminate()


@pytest.mark.parametrize("path", ["", "/moles"])
def test_the_app_works_behind_the_manuals_recipe(visit, tmp_path, write, path):
    port = driving.free_port()
    app_port = driving.free_port()
    public = f"http://127.0.0.1:{port}{path}"
    command = [sys.executable, "-m", "contextmem", "--public-url", public, "--no-browser", "--port"]
    with driving.serve(command, port=app_port), nginx(tmp_path, port, app_port, path):
        code, secret = classes.start()
        teacher = visit(f"{public}/play?teacher={secret}")
        see(teacher, f"{public}/play?class={code}")
        phone = at_the_last_step(visit, code, f"{public}/")
        finish(phone)
        see(phone, "Your teacher has your game")
        see(teacher, "1 done")

        teacher.get_by_role("link", name="Explore").click()
        driving.showing(teacher, "ρ 0.9")
        driving.settle(teacher)
        driving.showing(teacher, f"ρ {driving.hold(teacher, 'Stickiness', 0.3)},")
        teacher.mouse.up()

        teacher.goto(f"{public}/data")
        drop(teacher, write(OWN + "\n" * 1000 + " " * 2**21))  # Over nginx's usual limit.
        see(teacher, "ann joined")
        for page in (teacher, phone):
            page.goto("about:blank")
