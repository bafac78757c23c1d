"""Schemes that are known by their parameters or their published cycles."""

import pandas as pd
import pytest

import pqcinblock
from pqcinblock.datasets.hash_based import HashParameters, standard_parameters
from pqcinblock.inputs.times.durations import Reading
from pqcinblock.inputs.times.schemes import locate, read_schemes
from support import KNOWN_MS

FIPS_205 = {
    "128s": (32, 7856),
    "128f": (32, 17_088),
    "192s": (48, 16_224),
    "192f": (48, 35_664),
    "256s": (64, 29_792),
    "256f": (64, 49_856),
}


@pytest.mark.parametrize("name", FIPS_205)
def test_the_sizes_of_fips_205(name):
    parameters = standard_parameters(f"SLH-DSA-SHAKE-{name}")
    assert (parameters.public_key_bytes, parameters.signature_bytes) == FIPS_205[name]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("sp-800-230", [(32, 3856), (48, 7752), (64, 14_944)]),
        ("shrincs", [(48, 548), (48, 4619), (48, 5777)]),
    ],
)
def test_the_sizes_of_the_drafts(name, sizes):
    schemes = read_schemes(locate(name), Reading(print), KNOWN_MS)
    assert [scheme.whole_sizes for scheme in schemes] == sizes


def test_shrincs_counts_of_compressions():
    first, last = (HashParameters(16, h, checksum=False).verifying().sha256 for h in (1, 255))
    fallback = HashParameters(16, 45, 5, 13, 10).verifying(is_worst=True).sha256
    assert (first, last, fallback) == (255, 509, 2792)


def test_round_3_is_scaled_by_a_scheme_that_both_machines_timed():
    def sqisign(mldsa_ms):
        times = pd.DataFrame({"variant": ["ML-DSA-44"], "mean_verify": [mldsa_ms]})
        results = pqcinblock.run(
            input_file=times, scheme="nist-round-3", sign="sqisign", model="tron"
        )
        return results.table("schemes").set_index("variant").loc["SQIsign-I", "verify_ms"]

    assert sqisign(0.05) == pytest.approx(0.05 * 12_150_906 / 77_835)
    assert sqisign(0.10) == pytest.approx(2 * sqisign(0.05))


def test_a_derived_time_is_that_of_the_machine_whose_times_are_used():
    def shrincs(times):
        options = {"scheme": "shrincs", "sign": "SHRINCS-stateless", "model": "tron"}
        return pqcinblock.run(input_file=times, **options).schemes[0].verify

    first, again = shrincs("reference"), shrincs("reference")
    assert first.mean_ms == again.mean_ms
    assert first.interval_ms[0] < first.mean_ms < first.interval_ms[1]
    # SLH-DSA-SHA2-128f takes 6,305 compressions, so this machine takes 1 us for each.
    slow = pd.DataFrame({"variant": ["SLH-DSA-SHA2-128f"], "mean_verify": [6.305]})
    compressions = HashParameters(16, 45, 5, 13, 10).verifying().sha256
    assert shrincs(slow).mean_ms == pytest.approx(compressions / 1000, rel=1e-3)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("h = 10\nd = 20", "cannot be cut into d = 20 layers"),
        ("h = 64\nd = 7", "cannot be cut into d = 7 layers"),
        ("h = 10\nk = 8", "need both k and a"),
        ("h = 10\na = 8", "need both k and a"),
        ("h = 10\nw = 6", "power of 2"),
    ],
)
def test_parameters_that_make_no_scheme_are_refused(parameters, cause, tmp_path):
    path = tmp_path / "scheme.toml"
    path.write_text(f'[[scheme]]\nname = "X"\nn = 16\n{parameters}\n')
    with pytest.raises(pqcinblock.InputError, match=cause):
        read_schemes(path, Reading(print), KNOWN_MS)
