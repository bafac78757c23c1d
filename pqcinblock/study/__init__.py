"""The pipeline: plans a study, runs what is left of it, and writes its tables and figures."""
