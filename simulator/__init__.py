"""The chains' models: functions from scenario, profiles and seed to metrics, with no I/O."""
