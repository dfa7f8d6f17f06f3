"""The package installs without Node.js, and runs outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CHECK = """
import pathlib, roc_widget as rw
assert pathlib.Path(rw.__file__).is_relative_to(pathlib.Path.cwd())
assert pathlib.Path(rw.__file__).with_name("py.typed").exists()
rw.ROCWidget("poor_health", "score", data=rw.datasets.rand_health()).save_html("page.html")
rw.lessons.save_html("lecture.html")
"""


@pytest.mark.parametrize("source", ["folder", "wheel", "git"])
@pytest.mark.long
def test_installs(tmp_path, source):
    def python(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, check=True)

    package = f"git+{ROOT.as_uri()}" if source == "git" else ROOT
    if source == "wheel":
        python("-m", "build", "--outdir", "dist", ROOT)
        package = next(tmp_path.glob("dist/*.whl"))
    python("-m", "pip", "install", "--quiet", "--no-deps", "--target", ".", package)
    python("-c", CHECK)
    assert (tmp_path / "page.html").stat().st_size > 50_000
