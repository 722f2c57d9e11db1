import krippendorff
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from evaluation import agreement, audit, forecast, metrics, significance


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def readings(random):
    first = random.integers(5, size=300)
    return first, np.where(random.random(300) < 0.7, first, random.integers(4, size=300))


def test_kappa_and_alpha_agree_with_other_libraries(readings):
    pairs = list(zip(*readings, strict=True))
    assert agreement.cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*readings))
    assert agreement.krippendorffs_alpha(pairs) == pytest.approx(
        krippendorff.alpha(np.array(readings), level_of_measurement="nominal")
    )
    assert agreement.cohens_kappa([("a", "a")]) is agreement.krippendorffs_alpha([]) is None


def test_per_label_scores_agree_with_scikit_learn(readings):
    precision, recall, _, uses = precision_recall_fscore_support(*readings)
    assert np.allclose(
        sorted(metrics.per_label(*readings)), np.column_stack([range(5), uses, precision, recall])
    )


def test_mcnemar_is_the_exact_binomial_test():
    first = np.arange(40) < 30
    assert significance.mcnemar(first, (np.arange(40) >= 12) & (np.arange(40) < 33)) == pytest.approx(
        binomtest(3, 15).pvalue
    )
    assert significance.mcnemar(first, first) == 1


def test_audit_interval_holds_when_errors_cluster_in_sentences(random):
    totals = random.integers(3, 40, 3000)
    right = random.binomial(totals, random.beta(9, 1, 3000))
    samples = (random.choice(3000, 50, replace=False) for _ in range(1000))
    found = [audit.estimate(right[rows], totals[rows], 3000) for rows in samples]
    assert 0.92 <= np.mean([e.low <= right.sum() / totals.sum() <= e.high for e in found]) <= 0.98
    rows = random.choice(3000, 50 + found[0].more, replace=False)
    wider, narrower = (
        np.mean([e.high - e.low for e in found]),
        audit.estimate(right[rows], totals[rows], 3000),
    )
    assert 0.4 < (narrower.high - narrower.low) / wider < 0.6


def test_audit_gives_no_figure_on_thin_evidence_and_no_certainty_on_a_clean_sample():
    assert audit.estimate(np.full(5, 50), np.full(5, 50), 1000) is None
    assert audit.estimate(np.full(30, 10), np.full(30, 10), 1000).low < 0.99


def test_forecast_brackets_the_true_gain(random):
    sizes = np.arange(3000)
    low, high = forecast.expected_gain(random.random(3000) > 3 * (sizes + 100) ** -0.4, sizes, 3000)
    assert low < 3 * (3100**-0.4 - 4100**-0.4) < high < 0.03
