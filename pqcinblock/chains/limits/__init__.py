"""A chain that is defined by its limits alone: the keys of its scenario, and what fits a block."""
