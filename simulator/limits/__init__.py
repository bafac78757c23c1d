"""A chain that is defined by its limits alone. It has no network, no demand and no chance."""
