"""Plans a question, runs what is left of its stages, and loads and publishes its results."""
