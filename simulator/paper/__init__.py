"""The PQCinBlock paper's model, in which no signature limits or delays a block."""
