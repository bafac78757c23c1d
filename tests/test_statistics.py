import math

import numpy as np
import pytest
import scipy

from pqcinblock.core import significance, stats
from pqcinblock.visualizer.ranking import Estimate, rank


def rounds(random, scale=1.0, count=10):
    """Each process has its own speed, which all of its samples share."""
    return [scale * random.normal(1, 0.03) * random.gamma(100, 0.01, 50) for _ in range(count)]


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 30, 200])
def test_intervals_cover_the_truth_at_any_number_of_rounds(count):
    """Rounds differ in speed by 10 %, skewed to the slow side."""
    random, trials = np.random.default_rng(count), 1500
    speeds = random.lognormal(-0.005, 0.1, (trials, 2, count))
    means = [stats.pooled_interval(pair[0][:, None]) for pair in speeds]
    assert 0.93 <= np.mean([low < 1 < high for low, high in means]) <= 0.98
    ratios = np.array([significance.ratio_of_medians(a, 2 * b)[1:] for a, b in speeds[:, :, :40]])
    if count < 4:
        assert np.isnan(ratios).all()
    else:
        assert 0.93 <= np.mean((ratios[:, 0] <= 2) & (ratios[:, 1] >= 2)) <= 0.99


def test_correlated_samples_do_not_narrow_the_interval():
    random = np.random.default_rng(1)
    intervals = [stats.pooled_interval(rounds(random)) for _ in range(300)]
    assert 0.93 <= np.mean([low < 1 < high for low, high in intervals]) < 1


def test_one_round_or_replication_has_no_interval():
    one = np.array([2.0])
    assert np.isnan([*stats.pooled_interval([one]), *stats.ratio_interval(one, one + 1)[1:]]).all()


@pytest.mark.parametrize("events", [0, 3, 200])
def test_the_interval_of_a_count_is_the_binomials(events):
    expected = scipy.stats.binomtest(events, 200).proportion_ci()
    assert stats.share_interval(events / 200, 200) == pytest.approx(tuple(expected))


def test_the_interval_of_a_mean_is_students():
    values = np.array([1.0, 2, 4, 8])
    expected = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert stats.mean_interval(values) == pytest.approx((3.75, *expected))


def test_a_paired_ratio_cancels_shared_luck():
    luck = np.array([1.0, 5, 9])
    assert stats.ratio_interval(2 * luck, luck) == pytest.approx((2, 2, 2))


def test_outliers_are_counted_by_modified_z_score():
    assert stats.count_outliers(np.array([9.0, 10, 10, 11, 11, 12, 16, 17])) == 1


@pytest.mark.parametrize(("scale", "least", "most"), [(1.0, 0, 0.1), (1.1, 0.95, 1)])
def test_equal_code_is_seldom_different_and_a_tenth_slower_is_found(scale, least, most):
    random, found = np.random.default_rng(2), []
    for _ in range(100):
        first, second = (np.median(rounds(random, s), axis=1) for s in (1, scale))
        p_value = significance.pairwise_p_values([first, second])[1][0, 1]
        ratio = significance.ratio_of_medians(first, second)
        found.append(significance.verdict(*ratio, p_value) != "no difference")
    assert least <= np.mean(found) <= most


def test_three_sides_that_do_not_overlap_all_differ():
    _, p_values = significance.pairwise_p_values([np.arange(8.0) + 8 * side for side in range(3)])
    assert list(p_values.values()) == pytest.approx([3 * 2 / math.comb(16, 8)] * 3)
    assert significance.can_differ(4, 4, pairs=1)
    assert not significance.can_differ(4, 4, pairs=3)


def test_a_large_ratio_is_never_no_difference():
    assert [significance.verdict(ratio, 0.4, 3, 0.07) for ratio in (2.8, 0.5, 1.05)] == [
        *["inconclusive"] * 2,
        "no difference",
    ]


def test_ties_do_not_chain():
    estimates = {name: Estimate(mean, mean - 0.6, mean + 0.6) for mean, name in enumerate("abcde")}
    assert rank(estimates) == {"a": 1, "b": 1, "c": 3, "d": 3, "e": 5}


def test_a_wide_interval_does_not_lift_a_worse_mean():
    estimates = {"a": Estimate(1, 1, 1), "b": Estimate(2, 2, 2), "wide": Estimate(3, 0, 6)}
    assert rank(estimates) == {"a": 1, "b": 2, "wide": 2}


def test_a_difference_must_clear_the_drift_between_runs_with_its_whole_interval():
    assert significance.verdict(1.06, 1.01, 1.11, 0.02) == "no difference"
    assert significance.verdict(1.06, 1.04, 1.08, 0.02) == "slower"
    assert significance.verdict(0.94, 0.92, 0.96, 0.02) == "faster"
