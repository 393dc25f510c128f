"""What a pronoun must agree with, judged by a noun's nearness to a few typical words (model-written)."""

from functools import cache

from annotation.anaphora import parser
from annotation.anaphora.parser import Vector

# Between these two lie animals, firms and nouns that the vectors know badly.
PERSON, THING = 0.1, -0.05

_PEOPLE = "人 彼 彼女 男 女 子供 友人 先生 医者 客 母 父 学生 社長 兵士 太郎"
_THINGS = "物 道具 機械 箱 机 建物 部屋 車 食べ物 水 石 本 服 問題 計画 道"
_WOMEN = "女 女性 母 娘 姉 妻 少女 花子 メアリー"
_MEN = "男 男性 父 息子 兄 夫 少年 太郎 ジョージ"


@cache
def _axis(toward: str, away: str) -> Vector:
    return parser.unit(parser.mean_vector(toward.split()) - parser.mean_vector(away.split()))


def animacy(noun: str) -> float:
    """Above zero for people, below for things."""
    return float(parser.unit(parser.raw_vector(noun)) @ _axis(_PEOPLE, _THINGS))


def femininity(noun: str) -> float:
    return float(parser.unit(parser.raw_vector(noun)) @ _axis(_WOMEN, _MEN))
