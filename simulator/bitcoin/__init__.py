"""Bitcoin as it is: weight, a fee-ordered mempool, validation, relay and forks."""
