"""Read the command line and start the right thing."""

import argparse
import sys
from pathlib import Path

from . import course


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cvlab", description="A course on cross-validation and least squares. With no command: lab."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    lab = command("lab", "Open the course in JupyterLab. Other --options=value go to JupyterLab.")
    lab.add_argument("folder", nargs="?", type=Path, help=f"default: the checkout's notebooks, or {course.OWN_COPY}")
    command("init", "Copy the course into a folder. Nothing is overwritten.").add_argument("folder", type=Path)
    present = command("present", "Open a lesson for the projector. Other --options=value go to Voila.")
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


def main(argv: list[str] | None = None) -> None:
    words = sys.argv[1:] if argv is None else argv
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words = ["lab", *words]
    parser = _parser()
    args, options = parser.parse_known_args(words)
    if options and args.command not in ("lab", "present"):
        parser.error(f"unrecognized arguments: {' '.join(options)}")
    if args.command == "lab" and args.folder and words[1].startswith("-"):  # as in --port 8888
        parser.error(f"is {str(args.folder)!r} a folder or a value? Put a folder first, and write --option=value.")
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder's name may not fit the console's encoding
    try:
        if args.command == "lab":
            _lab(args.folder or course.working_folder(), options)
        elif args.command == "init":
            print(course.copy(args.folder))
        elif args.command == "present":
            from .present import present

            present(course.find(args.lesson), options)
        elif args.command == "figures":
            from .figures import export

            export([course.find(name) for name in args.lessons or [path.stem for path in course.lessons()]], args.out)
        else:
            from .puzzle import write

            print(*write(args.seed, args.points, args.out), sep="\n")
    except (ValueError, OSError) as error:
        sys.exit(f"cvlab: {error}")
