import sys

# These freeze, kill and limit processes with tools that only Linux has.
if sys.platform != "linux":
    collect_ignore = [f"test_{name}.py" for name in "backup bombs faults interrupted_jobs serving".split()]
