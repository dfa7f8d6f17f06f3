import subprocess
import sys


def test_a_type_checker_sees_options_and_traits(tmp_path):
    lines = [
        "import roc_widget as rw",
        "w = rw.ROCWidget([0, 1], [0.2, 0.7], threshold=0.3, pos_label=1, panels=['roc'])",
        "value: float = w.threshold + w.point.recall",
        "rw.ROCWidget([0, 1], [0.2, 0.7], treshold='x')",
        "w.treshold = 0.3",
        "w.prevalence = 'rare'",
        "rw.CompareWidget.by_group([0], [1], [2], direction='down')",
        "rw.Playground(sepration=1)",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    result = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "use.py"], capture_output=True, text=True
    )
    wrong = {
        int(line.split(":")[1])
        for line in result.stdout.splitlines()
        if "use.py" in line and "error" in line
    }
    assert wrong == {4, 5, 6, 7, 8}, result.stdout
