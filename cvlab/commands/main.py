"""Read the command line and start the right thing."""

import argparse
import sys
from pathlib import Path
lazy from importlib import metadata

# Each command loads only what it uses.
lazy from jupyter_core.paths import jupyter_path
lazy from jupyter_server.serverapp import ServerApp
lazy from jupyterlab.labapp import LabApp

from ..publish import course
lazy from ..publish import class_set, puzzle
lazy from ..publish.decks import finding, server
lazy from ..publish.figures import export
lazy from ..publish.room.room import Room
lazy from ..publish.site.build import build

WHICH = "numbers, notebooks or folders; default: the numbered notebooks of your copy of the course"


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cvlab", description="A course on cross-validation and least squares. With no command: lab."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    lab = command("lab", "Open the course in JupyterLab. Other options, such as --port 8888, go to JupyterLab.")
    lab.add_argument("folder", nargs="?", type=Path, help=f"default: the checkout's notebooks, or {course.OWN_COPY}")
    command("init", "Copy the course into a folder. Nothing is overwritten.").add_argument("folder", type=Path)
    present = command("present", "Open a deck for the projector.")
    present.add_argument("decks", nargs="*", help="lessons' numbers, a lecture's name, or paths; default: a menu")
    present.add_argument("--port", type=_port, help="on this computer alone; default: 8866, or the next free one")
    present.add_argument("--no-browser", action="store_true", help="print the address, and do not open it")
    present.add_argument("--room", action="store_true", help="let phones on the network vote in the polls")
    present.add_argument("--room-port", type=_port, help="the port that phones or a tunnel reach; default: 8800")
    present.add_argument("--room-ip", help="the one interface to serve phones on; default: all")
    present.add_argument("--room-address", help="the public address of a tunnel or proxy, for the QR code")
    present.add_argument("--votes", type=Path, help="the file that keeps the votes; default: one in your data folder")
    figures = command("figures", "Export each picture, and each lesson's main explorer as an animation.")
    figures.add_argument("lessons", nargs="*", help=WHICH)
    figures.add_argument("--out", type=Path, default=Path("figures"), help="default: figures")
    site = command("site", "Write the course as a static website, with live sliders, polls and checked exercises.")
    site.add_argument("lessons", nargs="*", help=WHICH)
    site.add_argument("--out", type=Path, default=Path("site"), help="default: site")
    site.add_argument("--afresh", action="store_true", help="run the notebooks even if they seem unchanged")
    puzzle = command("puzzle", "Write a fresh stump against 1-NN puzzle and its answer key, or a set for a class.")
    puzzle.add_argument("seed", type=int, help="the same seed gives the same puzzle")
    which = puzzle.add_mutually_exclusive_group()
    which.add_argument("--count", type=int, help="write a class set of 1 to 300 puzzles, as a PDF and a CSV key")
    which.add_argument("--page", type=int, help="write only the puzzle on this page of the seed's class set")
    puzzle.add_argument("--points", type=int, default=10, help="10 to 14; default: 10")
    puzzle.add_argument("--out", type=Path, default=Path(), help="default: this folder")
    return parser


def _hidden_extensions() -> list[Path]:
    """The folder with anywidget's extension, if Jupyter would not look there, as under `uv run --with plotly`."""
    searched = {Path(folder).resolve() for folder in jupyter_path("labextensions")}
    manifests = [file for file in metadata.files("anywidget") or [] if file.match("labextensions/*/package.json")]
    folders = {Path(manifest.locate()).resolve().parents[1] for manifest in manifests}
    return sorted(folders - searched)


def _lab(folder: Path, options: list[str]) -> None:
    if folder.resolve() != course.SHIPPED:
        print(course.copy(folder), flush=True)
    start = f"--LabApp.default_url=/lab/tree/{course.lessons()[0].name}"
    extensions = [f"--LabApp.extra_labextensions_path={path}" for path in _hidden_extensions()]
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", start, *extensions, *options])


def _present(args: argparse.Namespace) -> None:
    paths = [finding.find(name) for name in args.decks]
    settings = [args.room_ip, args.room_port, args.room_address, args.votes]
    if not args.room and settings != [None] * len(settings):
        raise ValueError("The options for the room's vote need --room as well.")
    server.present(paths, args.port, not args.no_browser, Room(*settings) if args.room else None)


def _lab_flags() -> set[str]:
    """The server's own list of the options that take no value."""
    return {"help", "h", *ServerApp().flags, *LabApp.flags}


def _with_values_joined(words: list[str]) -> list[str]:
    """Rewrite `--port 8888` as `--port=8888`, so that 8888 is not taken for a folder."""
    if words[0] != "lab":
        return words
    joined = words[:1]
    for word in words[1:]:
        option = joined[-1]
        may_be_value = option.startswith("-") and "=" not in option and not word.startswith("-")
        if may_be_value and option.lstrip("-") not in _lab_flags():
            joined[-1] = f"{option}={word}"
        else:
            joined.append(word)
    return joined


def main(argv: list[str] | None = None) -> None:
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["lab", *words]
    parser = _parser()
    args, options = parser.parse_known_args(_with_values_joined(words))
    if options and args.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(options)}")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder's name may not fit the console's encoding
    try:
        if args.command == "lab":
            _lab(args.folder or course.working_folder(), options)
        elif args.command == "init":
            print(course.copy(args.folder))
        elif args.command == "present":
            _present(args)
        elif args.command == "figures":
            export(course.chosen(args.lessons), args.out)
        elif args.command == "site":
            build(course.chosen(args.lessons), args.out, args.afresh)
        elif args.count is None:
            print(puzzle.write(args.seed, args.points, args.out, args.page))
        else:
            print(class_set.write(args.seed, args.count, args.points, args.out))
    except (ValueError, OSError) as error:
        sys.exit(f"cvlab: {error}")
    except KeyboardInterrupt:
        sys.exit("cvlab: stopped.")
