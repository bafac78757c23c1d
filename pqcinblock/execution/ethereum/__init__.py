"""Ethereum's transactions and blocks, and go-ethereum."""
