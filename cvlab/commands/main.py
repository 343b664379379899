"""Read the command line and start the right thing."""

import argparse
import sys
from pathlib import Path

from ..publish import course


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
    present = command("present", "Open a lesson for the projector. Other options, such as --port 8888, go to Voila.")
    present.add_argument("lesson", help="a number such as 04, or a notebook's path")
    figures = command("figures", "Export each explorer as a still, and each lesson's main one as an animation.")
    figures.add_argument("lessons", nargs="*", help="numbers or paths; default: all")
    figures.add_argument("--out", type=Path, default=Path("figures"), help="default: figures")
    puzzle = command("puzzle", "Write a fresh stump against 1-NN puzzle: a question picture and an answer key.")
    puzzle.add_argument("seed", type=int, help="the same seed gives the same puzzle")
    puzzle.add_argument("--points", type=int, default=10, help="10 to 14; default: 10")
    puzzle.add_argument("--out", type=Path, default=Path(), help="default: this folder")
    return parser


def _lab(folder: Path, options: list[str]) -> None:
    if folder.resolve() != course.SHIPPED:
        print(course.copy(folder), flush=True)
    from jupyterlab.labapp import LabApp

    start = f"--LabApp.default_url=/lab/tree/{course.lessons()[0].name}"
    LabApp.launch_instance([f"--ServerApp.root_dir={folder.resolve()}", start, *options])


def _flags(command: str) -> set[str]:
    """The server's own list of the options that take no value."""
    if command == "lab":
        from jupyter_server.serverapp import ServerApp
        from jupyterlab.labapp import LabApp

        names = [*ServerApp().flags, *LabApp.flags]
    else:
        from voila.app import Voila

        names = list(Voila.flags)
    return {"help", "h", *names}


def _with_values_joined(words: list[str]) -> list[str]:
    """Rewrite `--port 8888` as `--port=8888`, so that 8888 is not taken for a folder or a lesson."""
    if words[0] not in ("lab", "present"):
        return words
    joined = words[:1]
    for word in words[1:]:
        option = joined[-1]
        may_be_value = option.startswith("-") and "=" not in option and not word.startswith("-")
        if may_be_value and option.lstrip("-") not in _flags(words[0]):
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
    if options and args.command not in ("lab", "present"):
        parser.error(f"unrecognized arguments: {' '.join(options)}")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder's name may not fit the console's encoding
    try:
        if args.command == "lab":
            _lab(args.folder or course.working_folder(), options)
        elif args.command == "init":
            print(course.copy(args.folder))
        elif args.command == "present":
            from ..publish.present import present

            present(course.find(args.lesson), options)
        elif args.command == "figures":
            from ..publish.figures import export

            export([course.find(name) for name in args.lessons or [path.stem for path in course.lessons()]], args.out)
        else:
            from ..publish.puzzle import write

            print(write(args.seed, args.points, args.out))
    except (ValueError, OSError) as error:
        sys.exit(f"cvlab: {error}")
