"""CPU time and queries of the campaign pages and API routes, on an installation of a given size.

python -m benchmarks.pages FOLDER [--tasks N] [--stored N]
"""

import argparse
import os
import time
from pathlib import Path

from benchmarks import scene

PATHS = (
    *("/", "/frames/", "/frames/?search=押1", "/sentences/", "/sentences/?search=箱7&page=9", "/features/"),
    *("/features/known/", "/campaigns/", "/campaigns/new/", "/jobs/", "/account/audit/", "/dictionary/"),
    "/campaigns/estimate/?features=joy&cases=ga&quota=10&screening=on",
    *(f"/campaigns/1/{tab}" for tab in ("", "recruiting/", "workers/", "workers/1/", "review/", "quality/")),
    *(f"/campaigns/1/{tab}" for tab in ("payments/", "platform/", "sentences/", "add/")),
    *(f"/api/v1/{path}/" for path in ("sentences", "features", "campaigns", "campaigns/1/sentences")),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the installation; used again if it is there")
    parser.add_argument("--tasks", type=int, default=250_000)
    parser.add_argument("--stored", type=int, default=2_500_000)
    options = parser.parse_args()
    site, _ = scene.build(options.folder, options.tasks, options.stored)
    os.environ["KATARIBE_HOME"] = str(site.home)

    import kataribe.site.wsgi  # noqa: F401, I001 (sets Django up)
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from kataribe.core.models import User

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.get_or_create(username="benchmark", role="admin")[0])
    results = []
    for path in PATHS:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200, path
        count, started = len(queries), time.process_time()
        client.get(path)
        results.append((1000 * (time.process_time() - started), count, path))
    for milliseconds, count, path in sorted(results, reverse=True):
        print(f"{milliseconds:6.0f} ms {count:3} queries  {path}")


if __name__ == "__main__":
    main()
