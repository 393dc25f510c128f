import tomllib
from pathlib import Path

from annotation import lexicon

CHANGES = ("increase", "decrease", "no_change", "not_applicable")


def labels(sentence):
    return {
        (row["word"], row["feature"]): max(CHANGES, key=row.get)
        for row in lexicon.rows()
        if row["sentence"] == sentence
    }


def test_it_covers_the_four_groups_for_over_1200_predicates():
    features = tomllib.loads(Path(lexicon.__file__).with_name("data").joinpath("features.toml").read_text())
    groups = ("emotion", "evaluation", "sensation", "relation")
    assert list(lexicon.FEATURES) == [key for key, feature in features.items() if feature["group"] in groups]
    verbs = {sense.verb for sense in lexicon.senses()}
    assert len(verbs) >= 1200
    assert {"修理する", "怖い", "親切だ"} <= verbs


def test_every_line_is_well_formed():
    for sense in lexicon.senses():
        assert "ga" in sense.participants
        for participant in sense.participants.values():
            assert participant.feels or not set(participant.changes) & set(lexicon.FEATURES[:8]), sense
    rows = list(lexicon.rows())
    assert len({(row["sentence"], row["case"], row["feature"]) for row in rows}) == len(rows)
    assert all(row["sentence"][row["start"] : row["end"]] == row["word"] for row in rows)
    assert {row["source"] for row in rows} == {"model-labelled"}


def test_an_unlisted_feature_is_unchanged_or_does_not_apply():
    given = labels("姉が弟に本をあげる")
    assert (given["姉", "possession"], given["弟", "possession"]) == ("decrease", "increase")
    assert (given["弟", "pain"], given["本", "pain"]) == ("no_change", "not_applicable")
    assert labels("子供が泣く")["子供", "contact"] == "not_applicable"
