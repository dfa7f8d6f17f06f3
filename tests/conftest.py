import ipywidgets
import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import roc_widget as rw
from roc_widget.widgets import outbox

matplotlib.use("agg")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=120,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cancer():
    return rw.datasets.breast_cancer()


@pytest.fixture
def tumours(cancer):
    return lambda **options: rw.ROCWidget(
        "diagnosis", "score", data=cancer, pos_label="malignant", **options
    )


@pytest.fixture(autouse=True, scope="module")
def close_widgets():
    """Otherwise they pile up, and each test that reads the saved state reads them all."""
    yield
    ipywidgets.Widget.close_all()


@pytest.fixture(autouse=True)
def own_allowance_of_messages():
    """All widgets share one, so a busy test would delay the figures of the next."""
    outbox._ALLOWANCE = outbox._Allowance()
