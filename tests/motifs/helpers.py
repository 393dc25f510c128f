"""A small index, and a reviewer who makes the desk's calls."""

import json

from django.test import Client

API = "/api/v1/motifs/"
INDEX = """A2.\tMultiple creators.
A10.\tNature of the creator.
A11.\tInvisible creator.
D670.\tMagic flight.
D671.\tTransformation flight.
D672.\tObstacle flight. Fugitives throw a comb behind them.
F50.\tAccess to upper world.
F51.\tSky-rope.
F51.1.\tSpider-web sky-rope.
F51.2.\tSky-basket.
K1021.\tThe tail fisher. The bear fishes through the ice.
N211.1.\tLost ring found in fish.
"""
CONTENTS = "F. MARVELS\nF0.-F199. Otherworld journeys\nF0.-F99.The upper world\nF50.Ways up\n"
ROPE = "A girl wept all night. Then she climbed a rope to the sky. She threw a comb in her flight."
BEAR = "The fox told the bear to fish with his tail through the ice."


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def add_tales(app, *rows, options=()):
    return app.run("import_tales", app.file(jsonl(*rows), ".jsonl"), *options)


def tale(identifier):
    from motifs.models import Tale

    return Tale.objects.get(identifier=identifier)


def labels(identifier, state="accepted"):
    return sorted(tale(identifier).labels.filter(state=state).values_list("motif", flat=True))


class Reviewer(Client):
    def __init__(self, name):
        from kataribe.core.models import User

        super().__init__()
        self.force_login(User.objects.create_user(name, role="folklorist"))

    def send(self, path, status=200, method="post", **body):
        response = getattr(self, method)(API + path, body, "application/json")
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def read(self, path, **query):
        response = self.get(API + path, query)
        assert response.status_code == 200, response.content
        return response.json()

    def on(self, identifier, action, status=200, **body):
        return self.send(f"tales/{tale(identifier).pk}/{action}/", status, **body)

    def decide(self, identifier, motif, verdict="accept", quote="", **body):
        if quote:
            start = tale(identifier).text.index(quote)
            body |= {"start": start, "end": start + len(quote)}
        return self.on(identifier, "decide", motif=motif, verdict=verdict, **body)
