"""The modules that declare the crowd's jobs."""

# ruff: noqa: F401
from crowd.recruiting import results
