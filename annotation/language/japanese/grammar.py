"""Putting a Japanese sentence together."""

import re
from collections.abc import Iterator

from annotation.language.cases import PARTICLES
from annotation.language.records import Filler, Hint, Use, word_set

ANYONE = Filler("ga", "人", 1, form=Hint.OUTSIDE)

# With these the ニ noun is a result or half of an idiom, and stays beside the verb: 本を手に入れる.
_RESULT_VERBS = word_set("""
    する 変える 換える 替える 変換する 換算する 変更する 分ける 分類する 分割する 加工する 翻訳する
    訳す 例える
""")
_HAS_A_SUBJECT = re.compile("[腹気顔鼻頭胸目手口耳腰心息]が(?!ける|かる)")  # 客は腹が立つ, but 手がける.
_IDIOM_NOUNS = word_set("手 身 気 口 耳 目 頭 心 胸 念頭 視野 考慮 中心 対象 目標 参考 実行 形")


def pieces(verb: str, use: Use) -> Iterator[tuple[str, str]]:
    """Return the sentence in order, each piece with the case it fills, if any."""
    close = "ni" in use and (verb in _RESULT_VERBS or use["ni"].word in _IDIOM_NOUNS)
    for case in ("ga", "wo", "ni") if close else ("ga", "ni", "wo"):
        if case in use:
            yield use[case].word, case
            yield "は" if case == "ga" and _HAS_A_SUBJECT.match(verb) else PARTICLES[case], ""
    yield verb, ""
