"""The parts that several chains' models use."""
