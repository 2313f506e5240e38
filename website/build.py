"""Build the static website from the stored notebooks and the docs."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

from helpers.course.files import NAMES, notebooks

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def contents() -> str:
    lessons = [f"notebooks/{name}" for name in NAMES]
    sections = {
        "Part I: the course": [*lessons[:9], lessons[-1]],
        "Part II: further": lessons[9:-1],
        "Manual": [*(f"docs/{p.stem}" for p in sorted(ROOT.glob("docs/*.md"))), "data/README"],
    }
    return "".join(
        "\n".join(["\n```{toctree}", ":hidden:", f':caption: "{caption}"', "", *pages, "```\n"])
        for caption, pages in sections.items()
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "site")
    folder = parser.parse_args().folder
    with TemporaryDirectory() as scratch:
        # The repository's own layout, so that the same links work on GitHub and here.
        pages = Path(scratch) / "pages"
        shutil.copytree(ROOT / "docs", pages / "docs")
        for source in [*notebooks(), ROOT / "data" / "README.md"]:
            (pages / source.parent.name).mkdir(exist_ok=True)
            shutil.copy(source, pages / source.parent.name)
        front = (ROOT / "README.md").read_text(encoding="utf-8") + contents()
        (pages / "index.md").write_text(front, encoding="utf-8")
        status = build_main(
            ["-q", "-W", "-c", str(HERE), str(pages), f"{scratch}/site", "-d", f"{scratch}/cache"]
        )
        if not status:
            shutil.copytree(f"{scratch}/site", folder, dirs_exist_ok=True)
            print(f"The website is in {folder}")
    return status


if __name__ == "__main__":
    sys.exit(main())
