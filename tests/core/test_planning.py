"""The size of a study, against the power of every size."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import roc_widget as rw


def powers(most, limit, true, risk):
    """For each number of cases, the chance of so few errors that the limit is shown."""
    sizes, allowed = np.arange(most + 1), np.full(most + 1, -1)
    while (passes := binom.cdf(allowed + 1, sizes, limit) <= risk).any():
        allowed += passes
    return binom.cdf(allowed, sizes, true)


STUDIES = {
    "limit": st.sampled_from([0.003, 0.02, 0.1, 0.3, 0.5, 0.9, 0.99]),
    "part": st.sampled_from([0, 0.01, 0.1, 0.3, 0.5, 0.7]),
    "power": st.sampled_from([0.01, 0.3, 0.5, 0.8, 0.9, 0.999]),
    "confidence": st.sampled_from([0.3, 0.55, 0.9, 0.95, 0.999]),
}


@given(**STUDIES)
def test_every_larger_study_has_the_power(limit, part, power, confidence):
    asked = {"power": power, "confidence": confidence}
    needed = rw.cases_needed("fpr", at_most=limit, expect=limit * part, **asked)
    assume(needed < 5000)
    real = powers(3 * needed + 50, limit, limit * part, 1 - confidence)
    assert real[needed - 1] < power <= real[needed:].min()


@settings(max_examples=40)
@given(**STUDIES, prevalence=st.sampled_from([0.02, 0.3, 0.9, 0.999]))
@pytest.mark.long
def test_the_number_of_positives_is_down_to_chance(limit, part, power, confidence, prevalence):
    asked = {"power": power, "confidence": confidence, "prevalence": prevalence}
    needed = rw.cases_needed("recall", at_least=1 - limit, expect=1 - limit * part, **asked)
    assume(needed < 600)
    sizes = np.arange(2 * needed + 20)
    each = powers(sizes[-1], limit, limit * part, 1 - confidence)
    real = binom.pmf(sizes, sizes[:, None], prevalence) @ each
    assert real[needed - 1] < power + 1e-6
    assert real[needed:].min() > power - 1e-3


@pytest.mark.parametrize(("limit", "wanted"), [(1e-4, 47_437), (1e-5, 474_385)])
def test_a_strict_limit(limit, wanted):
    assert rw.cases_needed("fpr", at_most=limit, expect=limit / 10) == wanted
    assert powers(2 * wanted, limit, limit / 10, 0.05)[wanted - 1 :].argmin() == 0


@pytest.mark.parametrize(("limit", "expect"), [(1e-7, 0), (0.5, 0.4999)])
def test_a_study_past_the_limit_is_refused(limit, expect):
    with pytest.raises(ValueError, match="over 1,000,000"):
        rw.cases_needed("fpr", at_most=limit, expect=expect)
