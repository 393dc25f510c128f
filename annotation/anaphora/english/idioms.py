"""English phrases whose verb does not mean what its entry says. The lists are model-written."""

from annotation.anaphora.english import nouns
from annotation.anaphora.english.trees import Token, children, lemma, verb_of, words
from annotation.language.records import word_set

# A verb and the noun of its object or of a prepositional phrase.
_IDIOMS = word_set("""
    kick_bucket kick_habit break_heart break_ice break_leg break_news break_ground spill_bean bite_dust
    bite_bullet bite_tongue hit_road hit_sack hit_hay hit_roof hit_book hit_jackpot hit_nail pull_leg
    pull_string pull_weight kill_time kill_hour cut_corner cut_slack lose_temper lose_head lose_mind
    lose_heart lose_face lose_way lose_touch steal_heart steal_glance steal_show steal_kiss steal_thunder
    bury_hatchet burn_bridge burn_oil catch_eye catch_breath change_mind cross_mind drop_line drop_hint
    eat_word face_music throw_towel throw_party hold_tongue hold_breath keep_eye keep_word lend_hand
    lend_ear give_hand miss_boat rack_brain shoot_breeze stab_back swallow_pride turn_eye twist_arm
    beat_bush jump_gun ring_bell rock_boat save_face strike_deal strike_chord win_heart melt_heart
    warm_heart touch_heart blow_mind blow_whistle fall_love fall_sleep burst_tear break_tear die_laughter
    drive_wall let_cat open_fire set_fire set_foot set_eye lay_eye meet_end meet_death pay_price
    kill_mood hit_headline
""")
_LIGHT_VERBS = word_set("take give make have get do pay catch keep hold throw put set draw lose")
# With an adjective after them these say what somebody becomes: "fell asleep", "drove him mad".
_BECOMING = _LIGHT_VERBS | word_set("""
    go come turn grow fall run drive leave find look feel sound smell taste seem appear prove stay remain
    call consider strike
""")


def may_be_one(verb: Token) -> bool:
    word = verb_of(verb)
    objects = words(verb, "dobj", "nsubjpass")
    others = {noun for phrase in children(verb, "prep") for noun in words(phrase, "pobj")}
    if any(f"{word} {noun}" in _IDIOMS for noun in objects | others):
        return True
    if word in _LIGHT_VERBS and not children(verb, "prt") and objects & nouns.ACTIONS:
        return True
    described = children(verb, "acomp", "oprd", "attr") + [
        clause for clause in children(verb, "ccomp", "xcomp", "advcl") if clause.pos_ in ("ADJ", "NOUN")
    ]
    asleep = any(lemma(adverb) in ("asleep", "ill", "short") for adverb in children(verb, "advmod"))
    return word in _BECOMING and bool(described or asleep)
