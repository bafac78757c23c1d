"""Chooses the designs under which a scenario puts a scheme on Bitcoin."""

from pqcinblock.chains.bitcoin import tapscript
from pqcinblock.chains.bitcoin.design import Signing
from pqcinblock.chains.bitcoin.designs import AGGREGATORS, OUTPUTS, SHARINGS
from pqcinblock.chains.bitcoin.designs.today import Today
from pqcinblock.chains.bitcoin.scenario import BitcoinConditions, BitcoinScenario
from pqcinblock.chains.schemes import parts_of
from pqcinblock.core.records import Scheme

TODAY = Signing(
    carrier=Today(),
    output=OUTPUTS.default,
    sharing=SHARINGS.default,
    key_bytes=tapscript.SCHNORR_KEY_BYTES,
    signature_bytes=tapscript.SCHNORR_SIGNATURE_BYTES,
    hybrid=False,
    discount=1,
    depth=0,
    link_bytes=0,
    check_cost=tapscript.CHECK_COST_BYTES,
)


def signing_of(scenario: BitcoinScenario, scheme: Scheme) -> Signing:
    if scheme is None:
        return TODAY
    spend = scenario.spend
    carrier, carrier_fallback = AGGREGATORS.choose(scenario.aggregation.mode, scheme)
    output, output_fallback = OUTPUTS.choose(spend.type, scheme)
    sharing, sharing_fallback = SHARINGS.choose(spend.sharing, scheme)
    key_bytes, signature_bytes = scheme.whole_sizes
    return Signing(
        carrier=carrier,
        output=output,
        sharing=sharing,
        key_bytes=key_bytes,
        signature_bytes=signature_bytes,
        hybrid=scenario.hybrid,
        discount=scenario.block.witness_discount,
        depth=spend.depth,
        link_bytes=spend.link_bytes,
        check_cost=spend.check_cost,
        fallback=carrier_fallback or output_fallback or sharing_fallback,
    )


def fallback_of(conditions: BitcoinConditions, scheme: Scheme) -> str:
    """Of a mix, the first that any of its schemes has."""
    parts = parts_of(conditions, scheme)
    fallbacks = (signing_of(conditions.scenario, part.profile).fallback for part in parts)
    return next(filter(None, fallbacks), "")
