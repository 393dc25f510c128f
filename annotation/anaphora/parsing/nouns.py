"""Whether a noun is a person, a woman or a thing, judged by its nearness to typical words (model-written)."""

from functools import cache, lru_cache

import numpy as np

from annotation import lexicon
from annotation.anaphora.parsing import parser
from annotation.anaphora.parsing.parser import Vector, Word
from annotation.language.records import word_set

_PEOPLE = "人 彼 彼女 男 女 子供 友人 先生 医者 客 母 父 学生 社長 兵士 太郎"
_THINGS = "物 道具 機械 箱 机 建物 部屋 車 食べ物 水 石 本 服 問題 計画 道"
_WOMEN = "女 女性 母 娘 姉 妻 少女 花子 メアリー"
_MEN = "男 男性 父 息子 兄 夫 少年 太郎 ジョージ"
# The starter lexicon marks which of its nouns can feel. These add the beings of tales and abstract nouns.
_FEELING = word_set("""
    彼 彼女 僕 俺 君 貴方 我 我々 自分 誰 皆 者 奴 方 爺 婆 姫 殿 和尚 長者 鬼 天狗 河童 竜 化け物 山姥 地蔵
    仏 妖精 巨人 小人 悪魔 天使 狐 兎 猿 蟹 亀 鶴 雀 烏 鼠 虎 象 豚 山羊 鶏 蟻 虫 蛸 村 町
""")
_UNFEELING = word_set("""
    命 心 魂 体 頭 顔 手 足 腹 胸 背中 名誉 勇気 努力 才能 態度 行動 愛 人生 生活 名前 声 言葉 罪 病気 失敗
    これ それ あれ 何 ここ そこ 事 物 世界 自然 文化 経済 危機 戦争 風 雨 波 火 夢 時間 家 城 寺 人形
""")
_PERSON_SUFFIXES = word_set(
    "さん ちゃん 君 様 殿 氏 達 等 ら 共 者 人 員 師 士 家 長 手 生 官 主 民 屋 犬 軍"
)
_NEIGHBOURS = 3


@cache
def _axis(toward: str, away: str) -> Vector:
    return parser.unit(parser.mean_vector(toward.split()) - parser.mean_vector(away.split()))


def animacy(noun: str) -> float:
    """Return a score that is above zero for people, and below zero for things."""
    return float(parser.unit(parser.raw_vector(noun)) @ _axis(_PEOPLE, _THINGS))


def femininity(noun: str) -> float:
    return float(parser.unit(parser.raw_vector(noun)) @ _axis(_WOMEN, _MEN))


def can_feel(word: Word) -> bool:
    """Whether the last word of a noun phrase names a person, an animal or a body of people."""
    if word.tag.startswith("接尾辞"):
        return word.normal in _PERSON_SUFFIXES or is_feeling(word.normal)
    return word.tag.startswith(("名詞", "代名詞")) and ("固有名詞" in word.tag or is_feeling(word.normal))


@cache
def _examples() -> dict[str, bool]:
    listed = {p.filler.word: p.feels for sense in lexicon.senses("ja") for p in sense.participants.values()}
    return listed | dict.fromkeys(_FEELING, True) | dict.fromkeys(_UNFEELING, False)


@cache
def _example_vectors(feeling: bool) -> Vector:
    return np.stack([parser.phrase_vector(noun) for noun, feels in _examples().items() if feels == feeling])


@lru_cache(maxsize=50_000)
def is_feeling(noun: str) -> bool:
    """Return whether a noun can feel, by its nearest examples. One without a vector is taken for a name."""
    if noun in _examples():
        return _examples()[noun]
    vector = parser.unit(parser.raw_vector(noun))
    vector = vector if vector.any() else parser.phrase_vector(noun)
    feeling, unfeeling = (
        np.sort(_example_vectors(kind) @ vector)[-_NEIGHBOURS:].sum() for kind in (True, False)
    )
    return bool(feeling >= unfeeling)
