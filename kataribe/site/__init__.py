"""The Django project. Every way of starting Kataribe comes through here."""

import gc

gc.set_threshold(50_000)  # Python's own 700 makes starting and bulk work about a sixth slower.
