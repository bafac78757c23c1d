import numpy as np
import pytest
from scipy import stats as reference

from pqcinblock import significance, stats
from pqcinblock.visualizer.ranking import Estimate, rank


def rounds(random, scale=1.0, count=10):
    """Each process has its own speed, which all of its samples share."""
    return [scale * random.normal(1, 0.03) * random.gamma(100, 0.01, 50) for _ in range(count)]


def test_the_bootstrap_covers_the_true_mean_despite_correlated_samples():
    random = np.random.default_rng(1)
    intervals = [stats.bootstrap_mean(rounds(random)) for _ in range(200)]
    assert 0.9 <= np.mean([low < 1 < high for low, high in intervals]) < 1


def test_the_interval_of_a_mean_is_students():
    values = np.array([1.0, 2, 4, 8])
    expected = reference.ttest_1samp(values, 0).confidence_interval()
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
        ratio = significance.ratio_of_medians(first, second)[0]
        found.append(significance.verdict(ratio, p_value) != "no difference")
    assert least <= np.mean(found) <= most


def test_dunn_with_bonferroni_by_hand():
    # Mean ranks 3, 8 and 13 of 15: z = 10 / sqrt(20 * 2 / 5), for three pairs.
    _, p_values = significance.pairwise_p_values([np.arange(5.0) + 5 * group for group in range(3)])
    assert p_values[0, 1] == pytest.approx(3 * 2 * reference.norm.sf(5 / 8**0.5))
    assert p_values[0, 2] < 0.01


def test_ties_do_not_chain():
    estimates = {name: Estimate(mean, mean - 0.6, mean + 0.6) for mean, name in enumerate("abcde")}
    assert rank(estimates) == {"a": 1, "b": 1, "c": 3, "d": 3, "e": 5}


def test_a_wide_interval_does_not_lift_a_worse_mean():
    estimates = {"a": Estimate(1, 1, 1), "b": Estimate(2, 2, 2), "wide": Estimate(3, 0, 6)}
    assert rank(estimates) == {"a": 1, "b": 2, "wide": 2}
