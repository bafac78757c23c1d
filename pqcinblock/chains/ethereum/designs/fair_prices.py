"""A precompile for any scheme, priced by its measured time. No draft proposes these."""

import math

from pqcinblock.chains.ethereum.design import Price, Verifier, Yardsticks
from pqcinblock.chains.ethereum.gas import ECRECOVER_GAS
from pqcinblock.core.records import SignatureProfile


class AgainstEcrecover(Verifier):
    name = "ecrecover"
    source = "The method of EIP-7951; ethereum/EIPs f767a1e8"

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        slower = profile.verify.mean_ms / max(yardsticks.ecrecover_ms, 1e-6)
        return Price(self.name, math.ceil(ECRECOVER_GAS * slower), *profile.whole_sizes)


class AtARate(Verifier):
    name = "rate"
    source = "The method of EIP-7904; ethereum/EIPs f767a1e8"

    def price(self, profile: SignatureProfile, yardsticks: Yardsticks) -> Price:
        verify_us = profile.verify.mean_ms * 1e3
        return Price(self.name, math.ceil(verify_us * yardsticks.mgas_per_s), *profile.whole_sizes)
