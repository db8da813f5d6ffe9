import numpy as np
import pytest
from scipy import stats

from searchaudit.metrics.intervals import percentile, ratio_interval, wilson
from searchaudit.metrics.paired import permutation_p, ratio_difference, significant


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (2, 50), (7, 7), (431, 1000)])
def test_wilson_equals_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected))


def scipy_interval(samples, statistic):
    return tuple(
        stats.bootstrap(
            samples, statistic, paired=True, method="percentile", random_state=0
        ).confidence_interval
    )


@pytest.mark.parametrize("queries", [60, 1500])
def test_the_bootstrap_of_a_ratio_agrees_with_scipy(queries):
    random = np.random.default_rng(1)
    shown = random.integers(1, 11, queries)
    good = random.binomial(shown, random.random(queries))
    low, high = scipy_interval((good, shown), lambda a, b, axis: a.sum(axis) / b.sum(axis))
    assert ratio_interval(list(zip(good, shown, strict=True)), 0) == pytest.approx(
        (low, high), abs=(high - low) / 15
    )


@pytest.mark.parametrize("share", [0.5, 0.95])
def test_the_bootstrap_of_a_percentile_agrees_with_scipy(share):
    times = np.random.default_rng(2).lognormal(4, 0.5, 400)
    expected = scipy_interval((times,), lambda t, axis: np.quantile(t, share, axis=axis))
    assert percentile(times.tolist(), share, 0) == pytest.approx(
        (np.quantile(times, share), *expected), rel=0.02
    )


@pytest.mark.parametrize(("queries", "tolerance"), [(9, 1e-9), (80, 0.02)])
def test_the_paired_test_agrees_with_scipy(queries, tolerance):
    random = np.random.default_rng(3)
    first = random.random(queries)
    second = first + random.normal(0.03, 0.2, queries)
    expected = stats.permutation_test(
        (first, second),
        lambda a, b, axis: (b - a).mean(axis),
        permutation_type="samples",
        random_state=0,
    )
    gap = ratio_difference([(a, 1, b, 1) for a, b in zip(first, second, strict=True)], 0)
    assert gap.p_value == pytest.approx(expected.pvalue, abs=tolerance)
    assert (gap.difference, gap.wins) == (pytest.approx(expected.statistic), (second > first).sum())


def test_on_yes_and_no_it_is_the_sign_test():
    pairs = [(1, 1, 0, 1)] * 12 + [(0, 1, 1, 1)] * 3 + [(1, 1, 1, 1)] * 40
    assert permutation_p(pairs, 0) == pytest.approx(stats.binomtest(3, 15).pvalue)
    assert permutation_p([(1, 1, 1, 1)] * 5, 0) == 1


def test_the_correction_counts_only_tests_that_could_pass():
    assert significant({"a": (0.004, 0.004), "b": (0.5, 0.5), "c": (0.25, 0.25)}, 0.01) == ["a"]
    assert significant({"a": (0.004, 0.001), "b": (0.5, 0.001), "c": (0.25, 0.001)}, 0.01) == []
