"""`contextmem classes`, with which the server's owner can recover any class."""

import logging

from contextmem.core import output
from contextmem.core.errors import InputError
from contextmem.core.public_url import public_url
from contextmem.spatial.playing import class_games
from contextmem.spatial.playing import classes as kept
from contextmem.spatial.playing.class_database import Unavailable, database_path
from contextmem.tables.command_line import Options


def classes(options: Options) -> None:
    # The command says each trouble itself, in one line.
    logging.getLogger("contextmem.classes").disabled = True
    try:
        if options.get("action") in (None, "list"):
            _list()
        elif database_path().exists() and (found := kept.with_code(kept.as_code(options["code"]))):
            {"link": _link, "export": _export, "delete": _delete}[options["action"]](found, options)
        else:
            raise InputError(f"there is no class {options['code']!r} in {database_path()}")
    except Unavailable as error:
        raise InputError(error.cause) from None
    finally:
        logging.getLogger("contextmem.classes").disabled = False


def _list() -> None:
    if not database_path().exists() or not (held := kept.census()):
        output.write(None, f"There are no classes in {database_path()}.\n")
        return
    lines = [
        f"{code}  {'open' if is_open else 'closed':6}  {playing:7}  {done:4}\n"
        for code, is_open, playing, done in held
    ]
    output.write(None, "".join(["Code   State   Playing  Done\n", *lines]))


def _link(found: kept.Class, options: Options) -> None:
    app = public_url(options.get("public_url")) or f"http://127.0.0.1:{options.get('port', 8501)}"
    output.check_destination(None)
    output.write(None, f"{app}/play?teacher={kept.replace_secret(found.code)}\n")
    output.tell("Keep this link private. The class's earlier link no longer works.")
    if not public_url(options.get("public_url")):
        output.tell("If the teacher reaches the app at another address, give --public-url.")


def _export(found: kept.Class, options: Options) -> None:
    output.check_destination(options.get("output"), [database_path()])
    players = kept.players(found.code)
    output.tell(class_games.damage(found, players))
    if not (finished := class_games.games(found, players)):
        raise InputError(f"class {found.code} has no finished games")
    output.write(options.get("output"), class_games.games_as_csv(finished))


def _delete(found: kept.Class, _options: Options) -> None:
    count = sum(each.answers is not None for each in kept.players(found.code))
    kept.delete(found.code)
    output.write(None, f"Erased class {found.code} and its {count} game{'s' * (count != 1)}.\n")
