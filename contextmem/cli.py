"""The `contextmem` command's options. The work is imported only when it is needed."""

import argparse
import logging
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from contextmem import __version__
from contextmem.core.errors import APOLOGY, InputError

# Command -> the module that has a function of that name.
HOMES = {
    "serve": "launcher",
    **dict.fromkeys(("fetch", "run", "export", "sweep", "reproduce"), "spatial.commands"),
    **dict.fromkeys(("fit", "compare"), "spatial.commands"),
    **dict.fromkeys(("coin", "coin-fit"), "coin.commands"),
    "classes": "spatial.playing.commands",
}
# Options that are not given stay unset, so that the library's defaults apply.
UNSET: dict[str, Any] = {"argument_default": argparse.SUPPRESS}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


class _Columns(argparse.Action):
    """A role that is named several times gets a list. A later --columns adds to an earlier one."""

    def __call__(self, _parser: Any, options: Any, text: Any, _flag: Any = None) -> None:
        pairs = [pair.partition("=") for pair in text.split(",")]
        if not all(equals for _, equals, _ in pairs):
            raise argparse.ArgumentError(self, "write it as ROLE=COLUMN,ROLE=COLUMN")
        named: dict[str, list[str]] = {}
        for role, _, column in pairs:
            named.setdefault(role.strip(), []).append(column.strip())
        added = {role: names if names[1:] else names[0] or None for role, names in named.items()}
        options.columns = getattr(options, "columns", {}) | added


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading data").add_argument
    add("--data", metavar="PATH", help="a file or folder of subjects (or set CONTEXTMEM_DATA)")
    add("--columns", action=_Columns, metavar="ROLE=COLUMN,...", help="such as x=dot_x,y=dot_y")
    add("--centre", "--center", nargs=2, type=float, metavar=("X", "Y"), help="in the file's units")
    add("--radius", type=float, help="of the circle, in the file's units")
    add("--y-down", action="store_true", help="y grows downward, as on a screen")
    add("--angles", choices=["degrees", "radians"], help="for the polar roles r and theta")
    add("--limits", nargs=2, type=float, metavar=("LOW", "HIGH"), help="of values on a line")
    add("--period", type=float, help="of values on a ring, such as 180 or 360")
    add("--as-is", action="store_true", help="take responses that do not follow the dots")


def _add_reach_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE")
    add("--subject", action="append", help="only this one; may be repeated")
    add("--mean", action="store_true", help="fit the group's mean, and not each person")
    add("--infer-bias", action="store_true", help="as for visuomotor rotations")
    add("--columns", action=_Columns, metavar="ROLE=COLUMN,...", help="such as perturbation=rot")
    add("--group", help="only this one, of those in the column with the role group")
    add("--no-feedback", nargs="*", metavar="VALUE", help="the values that mean no feedback")
    add("--zero-error", action="store_true", help="those trials gave no error to learn from")
    add("--scale", type=float, help="the measure's value at full adaptation")
    about = "whether the measure's sign is opposite to the perturbation's"
    add("--opposite", action=argparse.BooleanOptionalAction, help=about)


def _add_model_options(parser: argparse.ArgumentParser, **kind: Any) -> None:
    parser.add_argument("--alpha", help="concentration", **kind)
    parser.add_argument("--rho", help="stickiness", **kind)


def _add_public_url(parser: argparse.ArgumentParser) -> None:
    about = "the address that visitors use, behind a proxy (or set CONTEXTMEM_PUBLIC_URL)"
    parser.add_argument("--public-url", metavar="URL", help=about)


def _add_class_actions(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")

    def action(name: str, about: str) -> argparse.ArgumentParser:
        made = actions.add_parser(name, help=about, description=about, **UNSET)
        made.add_argument("code", metavar="CODE")
        return made

    actions.add_parser("list", help="list the classes, the oldest first (the default)")
    link = action("link", "print a new teacher's link, which replaces the old one")
    link.add_argument("--port", type=int, help="the app's; default: 8501")
    _add_public_url(link)
    export = action("export", "write every game as CSV")
    export.add_argument("--output", "-o", metavar="FILE", help="default: standard output")
    action("delete", "erase the class and its games")


def _parser() -> argparse.ArgumentParser:
    about = "See how a mind infers hidden contexts. With no command, start the app."
    parser = _Parser("contextmem", description=about, **UNSET)
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--port", type=int, help="default: 8501, or the next one free")
    parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
    parser.add_argument("--no-browser", action="store_true", default=False)
    _add_public_url(parser)
    _add_reading_options(parser)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parser.set_defaults(command="serve")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about, **UNSET)

    command("fetch", "download the eight real subjects")
    run = command("run", "write one subject's results, trial by trial, as CSV")
    fit = command("fit", "write each subject's stickiness and pull as CSV")
    compare = command("compare", "write two groups' difference in stickiness and pull as CSV")
    compare.add_argument("paths", nargs="+", metavar="FILE", help="group A's, and then group B's")
    about = "the two to take from one file, by the column with the role group"
    compare.add_argument("--groups", nargs=2, metavar=("A", "B"), help=about)
    compare.add_argument("--paired", action="store_true", help="they are the same people, by name")
    _add_reading_options(compare)
    export = command("export", "write one subject's player, with sliders, as an offline page")
    sweep = command("sweep", "write scores over a grid of settings as CSV (default: the paper's)")
    reproduce = command("reproduce", "check the paper's claims")
    coin = command("coin", "write a motor-learning paradigm's results as CSV")

    coin_fit = command("coin-fit", "fit COIN and the two-rate model to reaches, and write CSV")
    _add_reach_options(coin_fit)
    _add_class_actions(command("classes", "list this server's classes, or recover one"))

    for reader in (run, fit, export, sweep, reproduce):
        reader.add_argument("paths", nargs="*", metavar="FILE")
        about = "the one to show" if reader is export else "only this one; may be repeated"
        reader.add_argument("--subject", action="append", help=about)
        reader.add_argument(
            "--group", help="only this one, of those in the column with the role group"
        )
        _add_reading_options(reader)
    one: dict[str, Any] = {"type": float}
    for spatial, kind in ((run, one), (export, one), (sweep, {"type": _numbers, "nargs": "+"})):
        _add_model_options(spatial, **kind)
        spatial.add_argument("--sigma-x", help="memory noise", **kind)
        spatial.add_argument("--context-size", type=float, help="a new context's expected spread")
        spatial.add_argument("--method", choices=["chen-liu", "fearnhead"])
    run.add_argument("--runs", type=int, dest="n_runs", metavar="N", help="to average; default: 1")
    export.add_argument("--runs", type=int, dest="n_runs", metavar="N", help="default: 32")
    export.add_argument("--trial", type=int, help="to open on; default: the last")
    sweep.add_argument("--repetitions", type=int, help="default: 10")
    sweep.add_argument(
        "--no-evidence", action="store_false", dest="evidence", help="leave out log_evidence"
    )
    reproduce.add_argument("--html", metavar="FILE", help="also write a report with every figure")
    coin.add_argument("name", metavar="NAME", help="such as spontaneous-recovery")
    coin.add_argument("--runs", type=int, dest="n_runs", metavar="N", help="default: 20")
    _add_model_options(coin, type=float)
    for writer in (run, export, sweep, coin):
        writer.add_argument(
            "--particles", "--n-particles", type=int, dest="n_particles", metavar="N"
        )
    for writer in (run, fit, compare, export, sweep, coin, coin_fit):
        writer.add_argument("--output", "-o", metavar="FILE", help="default: standard output")
    for seeded in (run, fit, compare, export, sweep, reproduce, coin, coin_fit):
        seeded.add_argument("--seed", type=int, help="default: 0")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = vars(_parser().parse_args(arguments))
    command = options["command"] or "serve"
    try:
        getattr(import_module(f"contextmem.{HOMES[command]}"), command.replace("-", "_"))(options)
    except InputError as error:
        sys.exit(f"contextmem: {' '.join(error.for_command().split())}")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception:
        logging.getLogger("contextmem").exception("contextmem %s failed", command)
        sys.exit(f"contextmem: {APOLOGY} Please report the lines above.")
