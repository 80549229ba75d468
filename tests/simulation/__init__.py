"""Real servers under seeded faults, checked against the model. A long run: `python -m tests.simulation`."""
