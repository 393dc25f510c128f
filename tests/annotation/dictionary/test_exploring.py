import io
import math

import numpy as np
import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.dictionary.query import arrays
from annotation.models import PackedEntries, Release
from tests.annotation.dictionary.samples import HEADER, SHARED, event_id, exported, results
from tests.annotation.dictionary.test_agreement import krippendorff_alpha
from tests.support.app import downloaded


def texts(rows):
    return [row["sentence"] for row in rows]


@pytest.mark.parametrize(
    ("query", "effects", "expected"),
    [
        (
            "case=wo&feature=fear",
            ["wo:fear:increase"],
            ["熊が村人を襲う", "犬が子供を脅す", "雷が子供を驚かす"],
        ),
        ("feature=fear&change=decrease", ["恐れ:減る"], ["母が子供を慰める"]),
        (
            "case=wo&feature=fear&case2=ga&feature2=power",
            ["ヲ：fear：increase", "subject:power:increase"],
            ["犬が子供を脅す", "熊が村人を襲う"],
        ),
        ("case=ni&feature=fear", ["ni:fear:increase"], []),
    ],
)
def test_search_by_effect_is_the_same_on_page_api_and_command(app, admin, shared, query, effects, expected):
    page = admin.get(f"/dictionary/1/events/?{query}").context["page"]
    assert [event.sentence.text for event in page] == expected
    assert texts(downloaded(admin.get(f"/dictionary/1/events.csv?{query}"))) == expected
    assert texts(results(admin, "1/events/?" + "&".join(f"effect={e}" for e in effects))) == expected
    assert (
        texts(app.table("export_dictionary", "--release", 1, *(f"--effect={e}" for e in effects))) == expected
    )


@pytest.mark.parametrize(
    ("query", "increases"),
    [
        ("case=wo&change=increase&order=strongest", [0.95, 0.9, 0.7]),
        ("feature=power&order=least-certain", [0.6, 0.8]),
        ("search=子供&case=ga", [0.8, 1]),
        ("feature=jay", []),
    ],
)
def test_entries_are_listed_in_order_and_exported_alike(admin, shared, query, increases):
    assert [entry["increase"] for entry in results(admin, f"1/entries/?{query}")] == increases
    assert [entry.increase for entry in admin.get(f"/dictionary/1/?{query}").context["page"]] == increases
    assert admin.get(f"/dictionary/1/long.csv?{query}").status_code == (200 if increases else 404)
    rows = downloaded(admin.get(f"/api/v1/releases/1/export/long/csv/?{query.partition('&order')[0]}"))
    assert sorted(float(row["increase"]) for row in rows) == sorted(increases)


def test_words_narrow_a_search_by_effect(admin, shared):
    (found,) = results(admin, "1/events/?effect=fear:increase&search=村人")
    assert (found["score"], [effect["word"] for effect in found["effects"]]) == (0.95, ["熊", "村人"])


@pytest.mark.parametrize(
    "effect", ["fear", "de:fear:increase", "fear:up", "emotion:increase", "a:b:c:d", "x:増"]
)
def test_a_malformed_effect_is_refused(admin, shared, effect):
    assert admin.get(f"/api/v1/releases/1/events/?effect={effect}").status_code == 400


def test_a_participant_without_a_feature_is_not_silently_ignored(admin, shared):
    assert "Choose the feature" in admin.get("/dictionary/1/events/?case=wo").text


def test_similar_events_are_ranked_by_cosine(app, admin, shared):
    pk = event_id(admin, "犬が子供を脅す")
    found = results(admin, f"1/events/{pk}/similar/")
    assert texts(found) == ["熊が村人を襲う", "雷が子供を驚かす"]
    length = math.hypot(0.8, 0.9)
    expected = [(0.8 * 0.6 + 0.9 * 0.95) / length / math.hypot(0.6, 0.95), 0.9 / length]
    assert [event["score"] for event in found] == pytest.approx(expected, abs=1e-5)
    assert texts(app.table("export_dictionary", "--release", 1, "--similar-to", "犬が子供を脅す")) == texts(
        found
    )
    assert results(admin, f"1/events/{event_id(admin, '母が座る')}/similar/") == []
    with pytest.raises(CommandError, match="no sentence"):
        app.table("export_dictionary", "--release", 1, "--similar-to", "猫が鳴く")


def test_a_release_where_nothing_changes_can_be_explored(app, admin):
    app.run("import_dictionary", app.file(HEADER + "母が座る,座る,ga,母,joy,0,0,1,0,3\n"))
    assert "No other event" in admin.get(f"/dictionary/1/events/{event_id(admin, '母が座る')}/").text


def test_the_sentence_page_shows_votes_and_uncertainty(app, admin, crowd):
    app.run("aggregate", "--method", "majority")
    pk = event_id(admin, "兄が弟を叩く", 2)
    response = admin.get(f"/dictionary/2/events/{pk}/")
    grid = [[cell.change for cell in cells] for _, cells in response.context["heat_map"]]
    assert grid == [["increase", "decrease"]] * 2
    assert "<small>2/3</small>" in response.text
    assert f'href="/dictionary/1/events/{pk}/"' in response.text
    split = results(admin, f"2/events/{pk}/")[-1]
    assert (split["votes_decrease"], split["votes_no_change"], split["votes_increase"]) == (2, 1, 0)
    assert split["uncertainty"] == pytest.approx(1 - split["decrease"])
    assert results(admin, "2/entries/?order=least-certain")[0]["word"] == "弟"


def test_a_sentence_of_another_release_is_not_found(app, admin, crowd, shared):
    pk = event_id(admin, "母が座る", 2)
    assert admin.get(f"/dictionary/1/events/{pk}/").status_code == 404
    assert admin.get(f"/api/v1/releases/1/events/{pk}/similar/").status_code == 404


def test_a_person_votes_once_across_campaigns(app, crowd):
    app.publish(name="second")
    task = next(row["task"] for row in app.table("export_tasks", "second") if row["word"] == "生徒")
    app.import_answers([(task, "a", "decrease"), (task, "e", "no_change")], "second")
    app.run("aggregate")
    (row,) = [row for row in app.table("export_dictionary") if row["answers"] == "4"]
    assert (row["votes_increase"], row["votes_decrease"], row["votes_no_change"]) == ("3", "0", "1")


def test_coverage_counts_every_feature(app, admin, shared):
    rows = {row["feature"]: row for row in results(admin, "1/coverage/")}
    columns = ("sentences", "share", "answers", "increase", "decrease", "no_change", "unsure", "alpha")
    assert [rows["fear"][column] for column in columns] == [6, 1, 55, 4, 1, 1, 1, None]
    assert (len(rows), rows["power"]["share"], rows["joy"]["entries"]) == (47, 0.3333, 0)
    table = app.table("export_dictionary", "--release", 1, "--layout", "coverage")
    assert table == downloaded(admin.get("/dictionary/1/coverage.csv"))
    assert len(admin.get("/dictionary/1/coverage/").context["missing"]) == 45


def test_agreement_is_stored_with_a_crowd_release(admin, crowd):
    tasks, _, labels = zip(*crowd, strict=True)
    agreement = admin.get("/api/v1/releases/1/").json()["agreement"]
    assert agreement["overall"] == pytest.approx(krippendorff_alpha(tasks, labels), abs=1e-4)
    # Twelve answers, 9 + 2 + 1 by label, of which one task's disagree.
    assert agreement["features"] == dict.fromkeys(("joy", "pain"), round(1 - 2 / (58 / 11), 4))
    assert "0.62" in admin.get("/dictionary/1/coverage/").text


def test_the_difference_of_two_releases(app, admin, shared):
    later = (
        SHARED.replace("0.7,0.0,0.3", "0.3,0.0,0.7")
        .replace("0.6,0.0,0.4", "0.8,0.0,0.2")
        .replace("0.95,0.0,0.05", "0.94,0.0,0.06")
        .replace("母が座る,座る:1", "母が立つ,立つ:1")
    )
    app.run("import_dictionary", app.file(later))
    counts = {"changed": 1, "shifted": 1, "added": 1, "removed": 1, "same": 5}
    assert admin.get("/api/v1/releases/2/difference/?against=1").json()["counts"] == counts
    assert dict(admin.get("/dictionary/2/difference/").context["counts"]) == counts
    rows = app.table("export_dictionary", "--release", 2, "--against", 1)
    assert [
        (r["sentence"], r["status"], r["shift"], r["before_increase"], r["after_increase"]) for r in rows
    ] == [
        ("雷が子供を驚かす", "changed", "0.4", "0.7", "0.3"),
        ("熊が村人を襲う", "shifted", "0.2", "0.6", "0.8"),
        ("母が立つ", "added", "", "", "0.1"),
        ("母が座る", "removed", "", "0.1", ""),
    ]
    assert rows == downloaded(admin.get("/dictionary/2/difference.csv?against=1"))
    (pair,) = results(admin, "2/difference/?against=1&feature=power")
    assert (pair["before"]["increase"], pair["after"]["increase"]) == (0.6, 0.8)
    assert admin.get("/api/v1/releases/2/difference/?against=9").status_code == 400


def test_every_page_opens_for_every_kind_of_release(app, admin, crowd, shared, small_lexicon):
    app.run("import_dictionary", "--lexicon")
    app.run("import_dictionary", exported(app, suffix=".zip"))
    for number in range(4):
        event = f"events/{results(admin, f'{number}/events/')[0]['id']}/"
        for tab in ("", "events/", event, "coverage/", "difference/", "quality/", "share/"):
            assert admin.get(f"/dictionary/{number}/{tab}").status_code == 200, (number, tab)


def test_one_release_has_nothing_to_compare_with(admin, shared):
    assert "no other release" in admin.get("/dictionary/1/difference/").text


def test_a_release_from_an_earlier_version_can_be_explored(admin, crowd):
    PackedEntries.objects.all().delete()
    arrays._load.cache_clear()
    Release.objects.update(agreement={})
    Release.objects.get().entries.update(**dict.fromkeys(("votes_increase", "votes_decrease")))
    assert admin.get(f"/dictionary/1/events/{event_id(admin, '兄が弟を叩く')}/").status_code == 200
    assert admin.get("/dictionary/1/bundle.zip").status_code == 200


def test_a_cache_that_lacks_a_column_is_made_anew(app, crowd):
    before, packed = exported(app).read_bytes(), PackedEntries.objects.get()
    columns, older = dict(np.load(io.BytesIO(packed.data))), io.BytesIO()
    del columns["votes"]
    np.savez(older, **columns)
    PackedEntries.objects.update(data=older.getvalue())
    arrays._load.cache_clear()
    assert exported(app).read_bytes() == before
    assert "votes" in np.load(io.BytesIO(PackedEntries.objects.get().data))


def test_queries_do_not_grow_with_the_release(app, admin, shared):
    many = "".join(f"犬{n}が人を脅す,脅す,wo,人,{f},1,0,0,0,3\n" for n in range(40) for f in ("fear", "joy"))
    app.run("import_dictionary", app.file(SHARED + many))

    def queries(number):
        counts = []
        for path in ("", "events/", f"events/{event_id(admin, '犬が子供を脅す', number)}/", "coverage/"):
            with CaptureQueriesContext(connection) as captured:
                assert admin.get(f"/dictionary/{number}/{path}").status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(1) == queries(2)
