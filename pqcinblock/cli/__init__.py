"""The command line: parsing and printing only."""

import os

# Both must be set before the libraries are imported. The API leaves its caller's process alone.
# Each core has a worker of its own, so NumPy's threads would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Nothing is shown on a screen, and a notebook may name a backend that is not installed here.
os.environ["MPLBACKEND"] = "agg"
