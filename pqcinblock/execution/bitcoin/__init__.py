"""Bitcoin's transactions and blocks, and Bitcoin Core's consensus engine."""
