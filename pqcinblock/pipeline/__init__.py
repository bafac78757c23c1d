"""Plans a question, runs what is left of it, and loads and publishes its results."""
