"""The homework notebook, handed out and marked by nbgrader."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

#: ``make test`` installs it apart, or its extensions would load in every test of JupyterLab.
GRADER = Path(sys.prefix, "grader")
WITH_NBGRADER = os.environ | {
    "PYTHONPATH": str(GRADER),
    "PATH": os.pathsep.join(
        [str(GRADER / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    ),
}


@pytest.mark.parametrize(
    ("answer", "points"),
    [("0.9", 0), ("task.curve.best('specificity', at_least={'recall': 0.9}).threshold", 1)],
)
@pytest.mark.long
def test_nbgrader_marks_the_homework(tmp_path, answer, points):
    def nbgrader(*arguments):
        subprocess.run(
            [sys.executable, "-m", "nbgrader", *arguments],
            cwd=tmp_path,
            env=WITH_NBGRADER,
            check=True,
        )

    notebook = nbformat.read(Path(__file__).parents[1] / "examples/homework.ipynb", 4)
    for folder in ("source/week7", "submitted/s123/week7"):
        (tmp_path / folder).mkdir(parents=True)
    nbformat.write(notebook, tmp_path / "source/week7/homework.ipynb")
    nbgrader("generate_assignment", "week7")
    handed_out = nbformat.read(tmp_path / "release/week7/homework.ipynb", 4)
    (cell,) = (one for one in handed_out.cells if "YOUR CODE HERE" in one.source)
    cell.source = f"answer = {answer}"
    nbformat.write(handed_out, tmp_path / "submitted/s123/week7/homework.ipynb")
    nbgrader("autograde", "week7")
    nbgrader("export")
    assert pd.read_csv(tmp_path / "grades.csv")[["score", "max_score"]].to_numpy().tolist() == [
        [points, 1]
    ]
