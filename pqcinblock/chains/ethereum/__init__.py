"""Ethereum's transactions, their gas, and the designs that would carry another scheme."""
