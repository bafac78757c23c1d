"""Which charts a result gets, and their numbers."""
