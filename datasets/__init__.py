"""Scenarios, workloads and published figures. SOURCES.md says where each comes from."""

from pathlib import Path

FOLDER = Path(__file__).parent
