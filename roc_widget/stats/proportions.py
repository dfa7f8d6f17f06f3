"""A proportion, with its limits and its tests. ``js/core/proportions.ts`` has the limits too."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import scipy

from ..inputs.checks import as_share

#: The size of a sample that says nothing: its limits are 0 and 1.
NOTHING = 1e-12
#: Up to three events, Wilson's limit is too near the estimate (Brown, Cai and DasGupta, 2001).
FEW_EVENTS = 3.5


def z_for(level: float) -> float:
    # Not SciPy's, whose import would be a third of the time to the first widget.
    return -NormalDist().inv_cdf((1 - as_share("level", level)) / 2)


class Proportion(NamedTuple):
    """A share, and the size of a simple random sample that would say as much about it.

    Either may be an array. A limit is the upper one, or with a negative ``z`` the lower.
    """

    share: Any
    size: Any

    @classmethod
    def counted(cls, hits: Any, misses: Any) -> "Proportion":
        size = hits + misses
        return cls(hits / np.maximum(size, 1e-300), size)

    @property
    def hits(self) -> Any:
        return self.share * self.size

    @property
    def misses(self) -> Any:
        return np.maximum(1 - self.share, 0) * self.size

    @property
    def complement(self) -> "Proportion":
        return Proportion(1 - self.share, self.size)

    def wilson(self, z: Any) -> Any:
        """Wilson's (1927) score limit: (p + z²/2n + z √(p (1 - p) / n + z²/4n²)) / (1 + z²/n)."""
        share, size = self
        spread = z * z / size
        reach = z * np.sqrt(share * (1 - share) / size + spread / (4 * size))
        limit = np.clip((share + spread / 2 + reach) / (1 + spread), 0, 1)
        limit = np.where((size < 1000 * NOTHING) & (z != 0), z > 0, limit)
        return np.where(share == (z > 0), share, limit)

    def limit(self, z: Any) -> Any:
        """Wilson's limit, moved out to the Poisson one where a few events stand near 0 or 1.

        For k events that is k (1 - |z| / 3√k)³, since the cube root of a Poisson count is close to
        normal. The difference hardly shows in a false positive rate, but precision magnifies it.
        """
        near = np.where(z < 0, self.share, 1 - self.share)
        events = near * self.size
        root = 1 - np.abs(z) / (3 * np.sqrt(np.maximum(events, NOTHING)))
        poisson, plain = near * np.maximum(root, 0) ** 3, self.wilson(z)
        moved = np.where(z < 0, np.minimum(plain, poisson), np.maximum(plain, 1 - poisson))
        return np.where((events < FEW_EVENTS) & (near <= 0.5), moved, plain)

    def careful_limit(self, z: Any) -> Any:
        """Very nearly Clopper and Pearson's exact limit, in a form that is quick to work out.

        For k hits in n, that is a quantile of Beta(k + 1, n - k), whose odds have a cube root that
        is close to normal (Paulson, 1942). The added hit fades out as z nears zero, so that the
        limit there is the estimate.
        """
        reach, upper = np.abs(z), Proportion(np.where(z < 0, 1 - self.share, self.share), self.size)
        hits, misses = upper.hits + np.minimum(reach, 1), upper.misses
        a, b = 1 / (9 * np.maximum(hits, 0.5)), 1 / (9 * np.maximum(misses, 0.5))
        spread = np.sqrt(np.maximum(a * (1 - b) ** 2 + b * (1 - a) ** 2 - a * b * reach**2, 0))
        root = ((1 - a) * (1 - b) + reach * spread) / np.maximum((1 - b) ** 2 - b * reach**2, 1e-9)
        exact = 1 - misses / np.maximum(hits * root**3 + misses, NOTHING)
        plain = upper.limit(reach)
        outer = np.where(hits < 0.5, plain, np.maximum(plain, exact))
        return np.where(z < 0, 1 - outer, outer)

    def least(self, risk: float) -> Any:
        """Clopper and Pearson's exact lower limit."""
        return scipy.special.betaincinv(np.maximum(self.hits, 1e-300), self.misses + 1, risk)

    def p_value(self, bound: Any, is_above: bool = True) -> Any:
        """The exact one-sided binomial test that the true share is above ``bound``, or below it."""
        if not is_above:
            return self.complement.p_value(1 - bound)
        hits, bound = np.maximum(self.hits, 1e-300), np.clip(bound, 0, 1)
        return np.where(self.hits > 0, scipy.special.betainc(hits, self.misses + 1, bound), 1.0)

    def p_value_of_gap(self, other: "Proportion") -> float:
        """Fisher's exact test that two differ: twice the smaller hypergeometric tail."""
        from scipy.stats import hypergeom

        sizes = [round(min(one.size, 1e8)) for one in (self, other)]
        gap, pooled = abs(self.share - other.share), (self.share + other.share) / 2
        # The exact test is slow, and a gap under one standard error is far from passing it.
        if not all(sizes) or gap**2 <= pooled * (1 - pooled) / max(sizes):
            return 1.0
        hits = [round(one.share * size) for one, size in zip((self, other), sizes, strict=True)]
        urn = sum(sizes), sum(hits), sizes[0]
        return float(2 * min(hypergeom.cdf(hits[0], *urn), hypergeom.sf(hits[0] - 1, *urn)))
