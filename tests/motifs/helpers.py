"""A small index, and a reviewer who makes the desk's calls."""

import io
import json
import zipfile

from django.test import Client
from hypothesis import settings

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
TYPES = """code,title,summary,motifs
2,The Tail-Fisher,A fox tells a bear to fish with his tail through the ice [K1021].,
ATU 313,The Magic Flight,A girl climbs a rope to the sky [F51]. She throws a comb in her flight [D672].,N211.1
ML 5070,Midwife to the fairies,A midwife is fetched to a mound.,
"""
ROPE = "A girl wept all night. Then she climbed a rope to the sky. She threw a comb in her flight."
BEAR = "The fox told the bear to fish with his tail through the ice."
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="vos"><teiHeader><fileDesc><titleStmt>
<title>De vos</title></titleStmt><sourceDesc><p>Friesland, 1950</p></sourceDesc></fileDesc><profileDesc>
<textClass><keywords scheme="#tmi"><term>K 1021.</term></keywords></textClass></profileDesc></teiHeader>
<text xml:lang="nl"><body><p>De <hi>vos</hi>
   zag <choice><sic>eeen</sic><corr>een</corr></choice> beer.<note>Editor</note></p>
<p>Ein<lb break="no"/>de.</p>
</body></text></TEI>"""
PASSWORD = "a-long-password"
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body, **parts):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    parts = {"document": f"<w:body>{body}</w:body>", **parts}
    return zipped(
        {f"word/{name}.xml": f"<w:{name} {namespace}>{xml}</w:{name}>" for name, xml in parts.items()}
    )


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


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
    def __init__(self, name, role="folklorist"):
        from kataribe.core.models import User

        super().__init__()
        self.force_login(User.objects.create_user(name, role=role))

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

    def open(self, identifier, query=""):
        """Opens the desk, and returns what its scripts are given."""
        return self.get(tale(identifier).get_absolute_url() + query).context["data"]

    def decide(self, identifier, motif, verdict="accept", quote="", **body):
        if quote:
            start = tale(identifier).text.index(quote)
            body |= {"start": start, "end": start + len(quote)}
        return self.on(identifier, "decide", motif=motif, verdict=verdict, **body)


def stock_the_desk():
    """Gives a fresh installation two reviewers, and one copy of a tale for each test in a browser."""
    from kataribe.core.models import User
    from kataribe.core.sources import Source
    from motifs.catalogue import reading as type_reading
    from motifs.catalogue import storing as type_storing
    from motifs.index import reading, storing
    from motifs.models import Step, Suggestion
    from motifs.suggestions import runs
    from motifs.tales import importing
    from motifs.tales.records import TaleRecord

    for name, role in (("first", "admin"), ("second", "folklorist")):
        User.objects.create_user(name, password=PASSWORD, role=role)
    vixens = "".join(f"B{number}.\tVixen.\n" for number in range(1, 36))
    storing.store(reading.read(Source.from_bytes("index.txt", (INDEX + vixens).encode()), []), "index")
    importing.store(
        TaleRecord(identifier=f"Tale {number}", text=ROPE, language="en") for number in range(1, 7)
    )
    runs.suggest(method="bm25", top=4, download=False)
    type_storing.store(type_reading.read(Source.from_bytes("types.csv", TYPES.encode())), "type")
    typed = importing.store(
        TaleRecord(identifier=name, text=ROPE, language="en", metadata={"translation (de)": "Sie weinte."})
        for name in ("Typed", "Quick")
    )
    runs.suggest(top=4, tale_ids=typed.tales, download=False)
    # Learning leaves the suggestions of a tale alone once somebody has begun it.
    Step.objects.bulk_create(Step(tale_id=pk, reviewer="second", undone=True) for pk in typed.tales)
    Suggestion.objects.filter(tale__in=typed.tales).update(confidence=0.01)
    Suggestion.objects.filter(tale=typed.tales[0], motif="ATU 313").update(confidence=0.8)
