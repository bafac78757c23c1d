from functools import cache

import pytest

from pqcinblock.benchmarker import providers
from pqcinblock.benchmarker.selection import Selection
from pqcinblock.benchmarker.supervisor import Supervisor
from pqcinblock.core.errors import InputError
from pqcinblock.datasets import catalogue
from pqcinblock.plugin import Variant


@cache
def built_in(name):
    return providers.describe(name, providers.built_in_location(name), Supervisor(60))


def chosen(names, levels=()):
    found = Selection(built_in, []).variants(names, levels, quick=False, kem=False)
    return ["|".join(part.name for part in parts) for parts in found]


@pytest.mark.parametrize(
    ("names", "levels", "expected"),
    [
        (["MLDSA"], [1, 5], ["ML-DSA-44", "ML-DSA-87"]),
        (["mldsa"], [3], ["ML-DSA-65"]),
        (["ml_dsa_87"], [1], ["ML-DSA-87"]),
        (["mayo"], [], ["MAYO-2", "MAYO-3", "MAYO-5"]),
        (["mayo-1", "ed25519"], [5], ["MAYO-1", "Ed25519"]),
        (["falcon", "Falcon-512"], [1], ["Falcon-512"]),
        (["secp256k1"], [], ["secp256k1-ECDSA", "secp256k1-Schnorr"]),
        (["SLH_DSA_PURE_SHA2_128S"], [], ["SLH-DSA-SHA2-128s"]),
        (
            ["SPHINCS+-SHA2-128f-simple+p-256+MAYO-2"],
            [],
            ["SPHINCS+-SHA2-128f-simple|P-256|MAYO-2"],
        ),
    ],
)
def test_names_and_levels(names, levels, expected):
    assert chosen(names, levels) == expected


@pytest.mark.parametrize(
    ("group", "count"), [("cross", 18), ("sphincs", 12), ("slh-dsa", 12), ("uov", 12)]
)
def test_groups(group, count):
    assert len(chosen([group])) == count


def test_levels_1_3_5_cover_the_whole_default_set():
    assert len(chosen([], [1, 3, 5])) == 63


@pytest.mark.parametrize(
    ("names", "levels", "message"),
    [
        (["falcn"], [], "did you mean 'falcon'"),
        (["P-256+ML-DSA-45"], [], "did you mean 'ML-DSA-"),
        (["falcon"], [3], "no variant at level 3"),
        (["X25519+ML-DSA-44"], [], "mixes"),
    ],
)
def test_refusals(names, levels, message):
    with pytest.raises(InputError, match=message):
        chosen(names, levels)


def test_ntru_joins_the_kems_only_where_liboqs_has_it():
    def kems(offered):
        selection = Selection(lambda name: providers.Provider(name, "", tuple(offered)), [])
        return {parts[0].name for parts in selection.variants(["kem"], (), False, False)}

    assert kems(ntru := catalogue.variants_of("ntru")) - kems([]) == {each.name for each in ntru}


def test_a_name_that_only_the_users_liboqs_knows_is_found():
    offered = (Variant("SNOVA_24_5_4", "snova", 1),)
    selection = Selection(lambda name: providers.Provider(name, "", offered), [], (), True)
    assert selection.variants(["snova_24_5_4"], (), False, False) == [list(offered)]
