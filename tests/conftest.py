import matplotlib
import pytest
from hypothesis import HealthCheck, settings

import roc_widget as rw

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
