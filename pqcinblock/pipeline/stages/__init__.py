"""The stages of a run. Each subclass of `Stage` that has a name is found here."""
