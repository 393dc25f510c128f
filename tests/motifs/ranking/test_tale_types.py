"""The catalogue and the tales here are model-written."""

from dataclasses import replace

import pytest

from motifs.ranking import (
    UNREADABLE,
    Catalogue,
    Encoders,
    Hybrid,
    PassageSearch,
    Tale,
    TaleType,
    Translation,
    count_traditions,
    evaluate,
    mend_title,
)

from .samples import INDEX, MILLER, TALES, codes

HOOD = TaleType(
    "333",
    "The Girl and the Wolf",
    "A girl is sent through the forest with food for her grandmother. A wolf runs ahead, eats the old woman"
    " and lies in her bed in her clothes [K2011]. He devours the girl. A hunter cuts open his belly with a"
    " knife and finds a buried treasure of gold coins [N511].",
)
CATALOGUE = Catalogue(
    [
        HOOD,
        TaleType("2", "Fishing with the Tail", "A fox tells a bear to fish through the ice [K1021]."),
        TaleType("510", "The Persecuted Heroine", "See Types 510A and 510B."),
        TaleType(
            "510A",
            "The Ash Girl",
            "A girl is made to sleep in the ashes [S31]. She dances at a ball and loses a shoe. The prince"
            " seeks the one whom it fits [H36].",
        ),
        TaleType("KB 7", "The Abbot's Debt", "An abbot cheats a miller of his pay.", motifs=["A700", "Z999"]),
    ]
)
BED = "The wolf ate the grandmother, put on her nightcap and lay down in her bed."
UNRESCUED = (
    "A little girl set out through the forest with a cake for her grandmother. "
    f"On the path she met a wolf, who ran on ahead to the cottage. {BED} "
    "When the girl came in, the wolf sprang up and devoured her too."
)
RESCUE = "A hunter came by, cut the beast open with his knife and found a treasure of gold."
GERMAN = (
    "Ein kleines Mädchen ging mit einem Kuchen durch den Wald zur Großmutter. "
    "Der Wolf fraß die Großmutter und legte sich in ihren Kleidern ins Bett. "
    "Als das Mädchen in die Stube kam, verschlang der Wolf es auch."
)
UNKNOWN = (  # An invented language.
    "Цо заманалда вукӏун вуго хъазахъ гьудулгун цадахъ росулъ. Гьесул йикӏун йиго лъабго яс ва кӏиго чу. "
    "Къоялъ гьев ун вуго рохьове цӏул къотӏизе ва гьенив ватун вуго бацӏ."
)


def types(ranking):
    return [each.code for each in ranking.types]


@pytest.fixture(scope="module")
def ranker(both):
    return Hybrid(INDEX, both, catalogue=CATALOGUE).fit([])


def test_a_summary_is_cut_into_episodes_with_their_motifs():
    summary = (
        "(Including the previous Type 9A.) This tale exists chiefly in two forms: (1) St. Peter (a monk) begs"
        " [K1811.1, cf. Q1.1]. He is fed. In some variants he is beaten [Q2]. (2) A fox sings. [B211]"
        " Cf. Types 1, 2*."
    )
    found = TaleType("9", "A Beggar", summary, motifs=["Q2", "A1"])
    assert [(each.text, each.motifs, each.form, each.optional) for each in found.episodes] == [
        ("St. Peter (a monk) begs.", ("K1811.1",), 0, False),
        ("He is fed.", (), 0, False),
        ("In some variants he is beaten.", ("Q2",), 1, True),
        ("A fox sings.", ("B211",), 2, False),
    ]
    assert (found.all_motifs, found.related_motifs) == (("K1811.1", "Q2", "B211", "A1"), ("Q1.1",))


@pytest.mark.parametrize(
    ("cut", "whole"),
    [
        (("A Fox Waits [J2066", "1]. It is in vain."), ("A Fox Waits [J2066.1]", "It is in vain.")),
        (("St", "Peter Mows. He is slow."), ("St. Peter Mows", "He is slow.")),
        (("'Wait for Me", "' A hare runs."), ("'Wait for Me'", "A hare runs.")),
        (("Jokes", "NA"), ("Jokes", "")),
    ],
)
def test_an_entry_cut_at_its_first_full_stop_is_mended(cut, whole):
    assert mend_title(*cut) == whole


def test_traditions_are_counted():
    assert count_traditions("Irish: Briggs 1970, No. 3; Italian, Sardinian: Cirese 1975; Noy 1976") == 3
    assert count_traditions("NA") == 0


@pytest.mark.parametrize(("text", "language"), [(UNRESCUED, "en"), (GERMAN, "de")])
def test_a_type_is_found_with_no_labels_and_lends_its_motif(ranker, text, language):
    ranking = ranker.suggest(Tale(1, text, language))
    assert types(ranking)[0] == "333" and not ranking.no_good_type
    assert (ranking.suggestions[0].code, ranking.suggestions[0].tale_type) == ("K2011", "333")
    assert sum(each.confidence for each in ranking.types) <= 1
    assert "333" not in types(ranker.suggest(Tale(1, text, language), skip_types=["333"]))


def test_the_checklist_tells_which_motifs_this_variant_lacks(ranker):
    disguise, treasure = ranker.align(Tale(1, UNRESCUED), "333").checklist
    assert (disguise.code, disguise.episode, UNRESCUED[disguise.start : disguise.end]) == ("K2011", 1, BED)
    assert (treasure.code, treasure.supported, treasure.end) == ("N511", False, 0)
    assert treasure.confidence < 0.5 < disguise.confidence
    text = f"{UNRESCUED} {RESCUE}"
    whole = ranker.align(Tale(1, text), "333")
    assert text[whole.checklist[1].start : whole.checklist[1].end] == RESCUE
    assert [each.start for each in whole.episodes] == sorted(each.start for each in whole.episodes)
    assert ranker.align(Tale(1, text), "9999") is None


def test_a_collection_of_variants_of_one_type_still_gets_that_type(english):
    tales = [Tale(at, f"{UNRESCUED} It happened {at} years ago.") for at in range(12)]
    ranking = Hybrid(INDEX, english, catalogue=CATALOGUE).fit(tales).suggest(tales[0])
    assert types(ranking)[0] == "333" and not ranking.no_good_type


def test_the_alternatives_of_a_summary_are_substitutes():
    catalogue = Catalogue(
        [HOOD, TaleType("2", "Fishing", "The wolves (bear, fox) fish with a bear and a fox.")]
    )
    assert catalogue.substitutes == [("wolf", "bear"), ("wolf", "fox")]


def test_no_type_is_forced_on_a_tale_that_has_none(ranker):
    text = "The committee met on Tuesday to discuss the budget. Nobody could agree about the new car park."
    assert ranker.suggest(Tale(1, text)).no_good_type


def test_a_bare_number_follows_its_subtype(ranker):
    text = "She slept in the ashes. At the ball she lost her shoe, and the prince sought whom it fitted."
    assert types(ranker.suggest(Tale(1, text)))[:2] == ["510A", "510"]


def test_the_tales_own_types_steer_its_motifs_but_not_its_types(ranker):
    tale = Tale(1, UNRESCUED)
    plain, decided = (
        ranker.suggest(tale),
        ranker.suggest(replace(tale, types=["KB 7"], rejected_types=["333"])),
    )
    assert plain.types == decided.types
    lent = {each.code: each.tale_type for each in decided.suggestions}
    assert (lent["A700"], lent["K2011"]) == ("KB 7", "")


def test_reviews_teach_types():
    text = "The ferryman rowed a pedlar and his goat over the river for a penny, and the miller laughed."

    def confidence(**decisions):
        tales = [*TALES, Tale("seen", f"{text} So it was.", **decisions)]
        found = Hybrid(INDEX, catalogue=CATALOGUE).fit(tales).suggest(Tale("new", text)).types
        return next((each.confidence, each.neighbours) for each in found if each.code == "KB 7")

    accepted, neighbours = confidence(types=["KB 7"])
    assert confidence(rejected_types=["KB 7"])[0] < confidence()[0] < accepted and neighbours == ("seen",)


def test_an_evaluation_hides_a_tales_type():
    tale = Tale(1, "The tortoise won a race.", accepted=["A700"], types=["KB 7"])
    report = evaluate({"hybrid": Hybrid(INDEX, catalogue=CATALOGUE)}, [], [tale])["hybrid"]
    assert report.motif["average_precision"] < 0.1


def test_a_catalogue_in_another_language(both):
    catalogue = Catalogue(
        [
            TaleType("1", "狼と少女", "狼がおばあさんを食べてベッドに寝る。[K2011]狼は少女も食べる。"),
            TaleType("2", "尻尾の釣り", "熊が氷の穴で魚を釣る。尻尾が凍って切れる。", motifs=["K1021"]),
        ]
    )
    ranker = Hybrid(INDEX, both, catalogue=catalogue).fit([])
    assert types(ranker.suggest(Tale(1, UNRESCUED)))[0] == "1"
    assert types(ranker.suggest(Tale(1, "熊は尻尾を氷の穴に入れて、魚を待ちました。", "ja")))[0] == "2"


@pytest.mark.parametrize("entry", [TaleType("1", ""), TaleType("1", "?", "[K11]"), TaleType("1", "Race")])
def test_a_catalogue_of_one_bare_type(english, entry):
    ranking = Hybrid(INDEX, english, catalogue=Catalogue([entry])).fit([]).suggest(Tale(1, MILLER))
    assert ranking.suggestions and ranking.no_good_type


@pytest.mark.parametrize("language", ["", "ddo"])
def test_an_unknown_language_gets_a_message_and_no_nonsense(ranker, language):
    tale = Tale(1, UNKNOWN, language)
    assert (ranker.suggest(tale).problem, ranker.suggest(tale).suggestions) == (UNREADABLE, ())
    assert {each.supported for each in ranker.align(tale, "333").checklist} == {None}


def test_the_readable_translation_is_used(ranker):
    tale = Tale(1, UNKNOWN, "ddo", translations=[Translation("ava", UNKNOWN), Translation("deu", GERMAN)])
    ranking = ranker.suggest(tale)
    assert (types(ranking)[0], ranking.read_language) == ("333", "deu")
    assert all(each.end <= len(UNKNOWN) for each in ranking.suggestions)
    english = replace(tale, translations=[*tale.translations, Translation("en", UNRESCUED)])
    assert ranker.suggest(english).read_language == "en"


def test_an_unknown_language_learns_from_its_own_labelled_tales(both):
    known = Tale("known", UNKNOWN, "ddo", accepted=["A1010"], types=["2"])
    ranker = Hybrid(INDEX, both, catalogue=CATALOGUE).fit([*TALES, known])
    ranking = ranker.suggest(Tale("new", UNKNOWN[20:], "ddo"))
    assert (types(ranking), set(codes(ranking)[:2])) == (["2"], {"A1010", "K1021"})
    assert ranker.suggest(known).problem == UNREADABLE


def test_an_episode_lifts_passage_search(folder, tmp_path):
    encoders, text = Encoders(tmp_path, folder, ""), "She had to sleep in the ashes."
    assert encoders.prepare(INDEX, catalogue=CATALOGUE) == []
    assert codes(PassageSearch(INDEX, encoders).search(text))[0] != "S31"
    assert codes(PassageSearch(INDEX, encoders, catalogue=CATALOGUE).search(text))[0] == "S31"
