"""Measurements, run by bin/benchmark. They are not tests, and pytest collects none of them."""
