"""Set up the course in .venv, beside this file, and run it.

    python3 start.py                  open the course in JupyterLab
    python3 start.py test             run the tests
    python3 start.py refresh          re-run the notebooks and store their outputs
    python3 start.py solved FOLDER    write solved copies of the notebooks
    python3 start.py site             build the website in build/site
    python3 start.py benchmark        time the course beside its peers

Add --frameworks to install lesson 12's libraries too. Other arguments are passed on.
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))

OPEN = ["-m", "helpers.course.launch", str(ROOT / "notebooks")]
COMMANDS = {  # name: (the extras it needs, what it runs)
    "test": (["test"], ["-m", "pytest"]),
    "refresh": ([], ["-m", "helpers.course.refresh"]),
    "solved": ([], ["-m", "helpers.course.solved"]),
    "site": (["site"], [str(ROOT / "website" / "build.py")]),
    "benchmark": (["benchmark"], [str(ROOT / "benchmarks" / "run.py")]),
}


def install(extras: list[str]) -> None:
    """Bring .venv up to date. A stamp for each finished part records what it was made from."""
    recipe = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / f"installed-{part}-{recipe[:16]}" for part in ["course", *extras]]
    unfinished = VENV / "install-unfinished"
    if os.path.exists(PYTHON) and not unfinished.exists() and all(s.exists() for s in stamps):
        return

    print("Installing the course into .venv. The first time takes a few minutes.", flush=True)
    pip = [PYTHON, "-m", "pip"]
    if not os.path.exists(PYTHON) or subprocess.run([*pip, "-V"], capture_output=True).returncode:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    # After an interruption, pip may take a half-written package for a whole one.
    repair = ["--ignore-installed"] if unfinished.exists() else []
    unfinished.touch()
    target = f".[{','.join(extras)}]" if extras else "."
    if subprocess.run([*pip, "install", *repair, "-e", target], cwd=ROOT).returncode:
        sys.exit(
            "The install failed: see pip's message above, and docs/troubleshooting.md. Then run "
            "this again."
        )
    for stamp in stamps:
        stamp.touch()
    unfinished.unlink()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  (This is the file that an older Python meets.)
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    frameworks = ["frameworks"] if "--frameworks" in arguments else []
    arguments = [argument for argument in arguments if argument != "--frameworks"]
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    name = arguments.pop(0) if arguments and not arguments[0].startswith("-") else None
    if name is not None and name not in COMMANDS:
        sys.exit(f"There is no command {name!r}.\n\n{__doc__}")
    extras, command = COMMANDS[name] if name else ([], OPEN)
    try:
        install(extras + frameworks)
    except KeyboardInterrupt:
        sys.exit("\nInterrupted. Run this again to finish the install.")
    if name == "test":
        os.chdir(ROOT)
    command = [PYTHON, "-P", *command, *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    child = subprocess.Popen(command)  # Windows has no exec. Wait, and leave Ctrl+C to the child.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


if __name__ == "__main__":
    main(sys.argv[1:])
