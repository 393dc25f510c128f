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
    kill_mood hit_headline break_bank cook_book bite_head bend_ear burn_candle carry_day catch_cold
    clear_air cross_line cut_chase dig_heel draw_line drop_ball drop_bombshell eat_hat fan_flame fit_bill
    foot_bill grease_palm hit_wall hit_spot hit_bottle hit_bottom hit_nerve jump_conclusion jump_ship
    lick_wound lose_cool lose_track lose_sleep meet_eye move_goalpost pass_buck pick_brain pull_plug
    pull_punch pull_wool raise_eyebrow raise_roof ruffle_feather run_risk save_day save_skin shed_light
    smell_rat spill_gut split_hair steal_spotlight strike_gold strike_nerve swallow_story tie_knot
    tighten_belt toe_line touch_nerve turn_table turn_tide weather_storm wash_linen
    grill_witness grill_suspect
""")
# These are literal unless all their words are there.
_LONG_IDIOMS = [
    idiom.split()
    for idiom in word_set("""
        kill_two_bird_stone burn_hole_pocket throw_bus_under bark_wrong_tree rain_cat_dog cost_arm_leg
        add_fuel_fire rub_salt_wound put_foot_mouth beat_dead_horse bite_hand_feed pour_cold_water_on
        sweep_under_rug sweep_under_carpet sweep_off_foot throw_to_wolf wash_hand_of open_can_worm
        beat_at_chess beat_at_tennis beat_in_final beat_in_race beat_in_election beat_in_match
    """)
]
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
    said = {lemma(each) for each in verb.subtree}
    if any(idiom[0] == word and said.issuperset(idiom[1:]) for idiom in _LONG_IDIOMS):
        return True
    if word in _LIGHT_VERBS and not children(verb, "prt") and objects & nouns.ACTIONS:
        return True
    described = children(verb, "acomp", "oprd", "attr") + [
        clause for clause in children(verb, "ccomp", "xcomp", "advcl") if clause.pos_ in ("ADJ", "NOUN")
    ]
    asleep = any(lemma(adverb) in ("asleep", "ill", "short") for adverb in children(verb, "advmod"))
    return word in _BECOMING and bool(described or asleep)
