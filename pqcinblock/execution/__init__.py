"""Builds real transactions and blocks, and runs them on Bitcoin Core and go-ethereum."""
