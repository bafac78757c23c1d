"""What the user asks for: options, scenarios, overrides, grids and workloads."""
