"""Ethereum's designs. Each class with a `name` in this folder is a choice of its key."""

from pqcinblock.chains.design import Choices, discover
from pqcinblock.chains.ethereum.design import Aggregator, Envelope, KeyRule, KeyStore, Verifier

DESIGNS = discover(__name__)
VERIFIERS = Choices(design for design in DESIGNS if isinstance(design, Verifier))
KEY_RULES = Choices(design for design in DESIGNS if isinstance(design, KeyRule))
KEY_STORES = Choices(design for design in DESIGNS if isinstance(design, KeyStore))
ENVELOPES = Choices(design for design in DESIGNS if isinstance(design, Envelope))
AGGREGATORS = Choices(design for design in DESIGNS if isinstance(design, Aggregator))
