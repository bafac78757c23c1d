"""Reads blocks and transactions of either chain."""
