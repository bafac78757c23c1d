"""Each chain's transactions, rules and designs. All of it is arithmetic: nothing is simulated."""
