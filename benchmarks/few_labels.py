"""What few labels can show, on pools whose labels are all known.

python -m benchmarks.few_labels coverage|parts|choosing|steering|looking
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import roc_widget as rw
from roc_widget.inputs.arrays import Array

#: A row's chance of having a label, from its rank as a share of all rows, and their number.
CHANCES: dict[str, Callable[[Array, int], Array]] = {
    "300 at random": lambda rank, n: 0 * rank + 300 / n,
    "the top tenth, and 2% of the rest": lambda rank, n: np.where(rank < 0.1, 1, 0.02),
    "fewer as scores fall": lambda rank, n: np.minimum(1, 60 / (rank * n + 100)),
    "many at the top, and a dozen below": lambda rank, n: np.where(rank < 0.06, 0.3, 12 / n),
    "most in a band near the threshold": lambda rank, n: np.where(
        abs(rank - 0.1) < 0.03, 0.4, 150 / n
    ),
    "the top 300, and 100 at random": lambda rank, n: np.where(rank < 300 / n, 1, 100 / n),
    "none in a band below it": lambda rank, n: np.where(abs(rank - 0.16) < 0.03, 0, 400 / n),
}
GRIDS = (20, 60, 200, 600)


def two_normals(
    rows: int, prevalence: float, separation: float, seed: int = 0
) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < prevalence
    return y, rng.normal(size=rows) + separation * y


def partly(y: Array, scores: Array, known: Array) -> rw.Curve:
    return rw.Curve(np.where(known, y, np.nan), scores, missing="estimate")


def missed(curve: rw.Curve, truth: rw.Curve, threshold: float) -> Array:
    """Whether the intervals of precision, recall, specificity, F1 and the AUC miss the truth."""
    names = ("precision", "recall", "specificity", "f1")
    values = np.array([*(getattr(truth.at(threshold), name) for name in names), truth.auc])
    low, high = np.transpose([*map(curve.at(threshold).interval, names), curve.auc_interval()])
    return np.asarray((values < low) | (values > high))


def coverage_of(
    chance: str, rows: int = 20_000, draws: int = 1000, separation: float = 2.5
) -> list[float]:
    """How often each interval holds the pool's own value or is withheld, at the top tenth."""
    y, scores = two_normals(rows, 0.1, separation)
    shares = CHANCES[chance](np.argsort(np.argsort(-scores)) / rows, rows)
    threshold, truth, misses = float(np.quantile(scores, 0.9)), rw.Curve(y, scores), np.zeros(5)
    for seed in range(1, draws + 1):
        known = np.random.default_rng(seed).random(rows) < shares
        misses += missed(partly(y, scores, known), truth, threshold)
    return (1 - misses / draws).tolist()


def coverage_in_groups(groups: int, draws: int = 300) -> list[float]:
    """The same for All, with a 5% audit of a sharp model."""
    y, scores = two_normals(20_000, 0.1, 4)
    threshold, truth, misses = float(np.quantile(scores, 0.9)), rw.Curve(y, scores), np.zeros(5)
    for seed in range(1, draws + 1):
        labels = np.where(np.random.default_rng(seed).random(len(y)) < 0.05, y, np.nan)
        group = np.arange(len(y)) % groups
        w = rw.CompareWidget.by_group(labels, scores, group, missing="estimate")
        misses += missed(w.curve, truth, threshold)
    return (1 - misses / draws).tolist()


def false_alarms(separation: float, draws: int = 200) -> float:
    """How often twelve unchanged weeks with a 5% audit are said to have changed."""
    alarms, weeks = 0, np.datetime64("2024-01-01") + np.arange(24_000) // 2000 * 7
    for seed in range(draws):
        chosen = rw.ROCWidget(*two_normals(5000, 0.05, separation, 2 * seed))
        chosen.find("f1")
        y, scores = two_normals(len(weeks), 0.05, separation, 2 * seed + 1)
        labels = np.where(np.random.default_rng(10_000 + seed).random(len(y)) < 0.05, y, np.nan)
        w = rw.CompareWidget.by_period(labels, scores, weeks, rule=chosen.rule, missing="estimate")
        alarms += "has changed" in repr(w)
    return alarms / draws


def labelled_in_batches(
    y: Array, scores: Array, limits: dict[str, float], labels: int, seed: int
) -> Iterator[rw.Curve]:
    known = np.zeros(len(y), bool)
    curve = partly(y, scores, known)
    while known.sum() < labels:
        known[curve.to_label(10 if known.sum() < 400 else 40, at_least=limits, seed=seed)] = True
        yield (curve := partly(y, scores, known))


def promised(curve: rw.Curve, precision: float) -> float:
    """The threshold that flags most, or one that flags nothing."""
    try:
        return curve.best("flagged", at_least={"precision": precision}, confidence=0.95).threshold
    except ValueError:
        return np.inf


def short_of_the_limit(seed: int, labels: int, rows: int = 40_000) -> float:
    """The number of labels at which a false promise is first made, where most would be false."""
    rates = np.where(np.arange(rows) < rows // 10, 0.897, 0.01)
    y, scores = np.random.default_rng(10_000 + seed).random(rows) < rates, -np.arange(float(rows))
    for curve in labelled_in_batches(y, scores, {"precision": 0.9}, labels, seed):
        flagged = y[scores >= promised(curve, 0.9)]
        if len(flagged) and flagged.mean() < 0.9:
            return curve.n_labelled
    return np.inf


def bargain(y: Array, scores: Array, precision: float, labels: int, grid: int, seed: int) -> float:
    """Its threshold: the lowest score among the rows that it returns without having a label."""
    from BARGAIN import BARGAIN_P, Oracle, Proxy

    shares = np.argsort(np.argsort(scores)) / len(scores)
    asked = np.zeros(len(y), bool)

    def label(_: Any, row: int) -> bool:
        asked[row] = True
        return bool(y[row])

    proxy = type("Scores", (Proxy,), {"proxy_func": lambda _, row: (True, shares[row])})
    oracle = type("Labels", (Oracle,), {"oracle_func": lambda _, row, said: (label(_, row),) * 2})
    method = BARGAIN_P(proxy(False), oracle(False), 0.05, precision, labels, grid, seed=seed)
    returned = np.array(method.process(list(range(len(y)))), dtype=int)
    return float(scores[returned[~asked[returned]]].min(initial=np.inf))


def choosing(draws: int = 40) -> None:
    pools = {
        "20,000 rows, 5% positive, 0.9": (*two_normals(20_000, 0.05, 3), 0.9),
        "40,000 rows, 1% positive, 0.9": (*two_normals(40_000, 0.01, 4), 0.9),
        "a weak score, 0.7": (*two_normals(20_000, 0.05, 2), 0.7),
    }
    print("| pool, precision limit | labels | `to_label` | BARGAIN, best grid | at random |")
    for name, (y, scores, limit) in pools.items():
        best = rw.Curve(y, scores).best("recall", at_least={"precision": limit}).recall
        for labels in (200, 400):
            thresholds = []
            for seed in range(1, draws + 1):
                *_, steered = labelled_in_batches(y, scores, {"precision": limit}, labels, seed)
                drawn = np.random.default_rng(seed).choice(len(y), labels, replace=False)
                theirs = [bargain(y, scores, limit, labels, grid, seed) for grid in GRIDS]
                at_random = promised(rw.Curve(y[drawn], scores[drawn]), limit)
                thresholds.append([promised(steered, limit), at_random, *theirs])
            kept = (scores[y] >= np.array(thresholds)[..., None]).mean(axis=(0, 2)) / best
            print(
                f"| {name} | {labels} | {kept[0]:.2f} | {kept[2:].max():.2f} | {kept[1]:.2f} |",
                flush=True,
            )


def kept_under(limits: dict[str, float], goal: str, curve: rw.Curve, truth: rw.Curve) -> float:
    """The goal's true value at the promised threshold, or 0 with no promise."""
    try:
        threshold = curve.best(goal, at_least=limits, confidence=0.95).threshold
    except ValueError:
        return 0.0
    return float(getattr(truth.at(threshold), goal))


def steering(draws: int = 30, labels: int = 400) -> None:
    y, scores = two_normals(10_000, 0.1, 3)
    truth = rw.Curve(y, scores)
    for limits, goal in (
        ({"precision": 0.8}, "recall"),
        ({"recall": 0.8}, "specificity"),
        ({"specificity": 0.95}, "recall"),
        ({"npv": 0.97}, "specificity"),
        ({"precision": 0.6, "recall": 0.6}, "f1"),
    ):
        kept = []
        for seed in range(draws):
            *_, steered = labelled_in_batches(y, scores, limits, labels, seed)
            drawn = partly(y, scores, np.random.default_rng(seed).permutation(len(y)) < labels)
            kept.append([kept_under(limits, goal, one, truth) for one in (steered, drawn)])
        print(
            "|", limits, "|", goal, *(f"| {one:.2f}" for one in np.mean(kept, 0)), "|", flush=True
        )


def coverage_when_steered(draws: int = 200) -> list[float]:
    """The same for 100 labels that ``to_label`` picks, at the threshold that they are aimed at."""
    queries, misses = rw.datasets.queries(), np.zeros(5)
    y, scores = (queries["topic"] == "food").to_numpy(), queries["score"].to_numpy()
    for seed in range(draws):
        *_, curve = labelled_in_batches(y, scores, {"precision": 0.9}, 100, seed)
        misses += missed(curve, rw.Curve(y, scores), 0.53)
    return (1 - misses / draws).tolist()


def print_row(name: str, shares: list[float]) -> None:
    print("|", name, *(f"| {100 * share:.1f}" for share in shares), "|", flush=True)


def coverage() -> None:
    print_row("100 by `to_label`", coverage_when_steered())
    for chance in CHANCES:
        print_row(chance, coverage_of(chance))
    print_row("300 at random, a sharp model", coverage_of("300 at random", separation=4))


def parts() -> None:
    print_row("5% of ten groups, a sharp model", coverage_in_groups(10))
    print(*(f"{false_alarms(one):.1%} false alarms at a separation of {one}" for one in (1.5, 3)))


def looking(draws: int = 400) -> None:
    first = np.array([short_of_the_limit(seed, 2000) for seed in range(draws)])
    print(
        *(f"by {labels:,} labels {np.mean(first <= labels):.1%}" for labels in (200, 400, 2000)),
        sep=", ",
    )


if __name__ == "__main__":
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rw.Hint)
        for run in (coverage, parts, choosing, steering, looking):
            if run.__name__ in sys.argv[1:] or not sys.argv[1:]:
                run()
