"""Model-written problems and entries."""

from itertools import product

PEOPLE = [("太郎", "次郎"), ("先生", "生徒"), ("医者", "患者"), ("兄", "弟")]
VERBS = ["褒めた", "叱った", "助けた"]
# The words of the ending decide, against what an untrained resolver would think.
ENDINGS = [("彼が歩いたからだ。", 0), ("彼は座ったからだ。", 1)]
TWINS = [
    (f"{pair[0]}は{pair[1]}を{verb}。{ending}", "彼", pair, pair[answer])
    for pair, verb, (ending, answer) in product(PEOPLE, VERBS, ENDINGS)
]


def jwsc(problems=TWINS, answers=True):
    return "".join(
        f'Text.\t{text}\t\t注\nhe\t{pronoun}\n"A,B"\t{one}、　{other}\nA\t{answer * answers}\n\t\t\n'
        for text, pronoun, (one, other), answer in problems
    )


def entry(verb, words, case, feature, increase=0.0, decrease=0.0, source="crowd"):
    sentence = "".join(word + {"ga": "が", "wo": "を", "ni": "に"}[own] for own, word in words.items()) + verb
    return {
        "sentence": sentence,
        "frame": f"{verb}:{sentence}",
        "verb": verb,
        "case": case,
        "word": words[case],
        "feature": feature,
        "increase": increase,
        "decrease": decrease,
        "source": source,
    }
