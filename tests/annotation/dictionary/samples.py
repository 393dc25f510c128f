HEADER = "sentence,frame,case,word,feature,increase,decrease,no_change,not_applicable,answers\n"
SHARED = (
    HEADER
    + """犬が子供を脅す,脅す:1,ga,犬,power,0.8,0.0,0.2,0.0,10
犬が子供を脅す,脅す:1,wo,子供,fear,0.9,0.0,0.1,0.0,10
熊が村人を襲う,襲う:1,ga,熊,power,0.6,0.0,0.4,0.0,10
熊が村人を襲う,襲う:1,wo,村人,fear,0.95,0.0,0.05,0.0,10
雷が子供を驚かす,驚かす:1,wo,子供,fear,0.7,0.0,0.3,0.0,5
子供が怖がる,怖がる:1,ga,子供,fear,1.0,0.0,0.0,0.0,10
母が子供を慰める,慰める:1,wo,子供,fear,0.0,0.9,0.1,0.0,10
母が座る,座る:1,ga,母,fear,0.1,0.0,0.9,0.0,10
"""
)


def exported(app, *options, suffix=".csv"):
    file = app.file("", suffix)
    app.run("export_dictionary", *options, "-o", file)
    return file


def results(admin, path):
    response = admin.get(f"/api/v1/releases/{path}")
    assert response.status_code == 200, response.text
    found = response.json()
    return found if isinstance(found, list) else found["results"]


def event_id(admin, text, number=1):
    return next(event["id"] for event in results(admin, f"{number}/events/") if event["sentence"] == text)
