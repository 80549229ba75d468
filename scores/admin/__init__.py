"""The staff console. `registry` lists its pages; each other module serves one of staff's jobs."""

from scores.admin import registry, staff

__all__ = ["registry", "staff"]
