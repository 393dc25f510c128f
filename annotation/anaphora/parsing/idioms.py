"""Phrases of a noun and a verb that mean something else than the verb does (model-written)."""

import re
from functools import cache
from typing import NamedTuple

from annotation.anaphora.parsing import parser
from annotation.language.cases import parse_case
from annotation.language.records import word_set

# Each is given with a plain word of the same meaning. After a colon, a particle of the idiom is followed by
# the particle that its noun has with the plain word, or by - for none.
_IDIOMS = """
    腹を立てる=怒る 腹が立つ=怒る 頭に来る=怒る 癪に障る=怒る 気に障る=怒る 目くじらを立てる=怒る
    へそを曲げる=すねる 腹が減る=空腹だ 腹が空く=空腹だ 腹を抱える=笑う 腹を決める=決める 腹を括る=覚悟する
    首になる=解雇する:がを,を- クビになる=解雇する:がを,を- 首にする=解雇する クビにする=解雇する
    首を傾げる=疑う 首を捻る=疑う 命を落とす=死ぬ 命を失う=死ぬ 命を絶つ=死ぬ 息を引き取る=死ぬ
    息が絶える=死ぬ 世を去る=死ぬ 息を呑む=驚く 息を飲む=驚く 腰を抜かす=驚く 腰が抜ける=驚く 肝を潰す=驚く
    目を疑う=驚く 耳を疑う=驚く 目を見張る=驚く 肝を冷やす=怖がる 舌を巻く=感心する
    肩を落とす=落ち込む 気を落とす=落ち込む 胸を痛める=悲しむ 心を痛める=悲しむ 胸が痛む=悲しむ
    心が痛む=悲しむ 涙を流す=泣く 涙をこぼす=泣く 胸を撫で下ろす=安心する 胸が躍る=喜ぶ 心が躍る=喜ぶ
    頭を抱える=悩む 手を焼く=困る 途方に暮れる=困る 気を揉む=心配する 気に掛ける=心配する 気にする=心配する
    気になる=心配する:に- 気に入る=気に入る 気が付く=気づく 気を付ける=注意する:を-,に- 気を失う=倒れる
    気が合う=親しい 気を使う=気遣う 間に合う=間に合う 役に立つ=役立つ 目を覚ます=起きる 目が覚める=起きる
    手に入れる=得る 手を貸す=手伝う:にを 力を貸す=手伝う:にを 手を抜く=怠ける 油を売る=怠ける
    手を組む=協力する 耳を傾ける=聞く:にを 耳を貸す=聞く:にを 耳にする=聞く 目にする=見る 目を通す=読む:にを
    頭を下げる=謝る 頭が下がる=感心する 鼻が高い=誇る 鼻に掛ける=自慢する 顔が広い=有名だ 口を割る=打ち明ける
    口を出す=干渉する 口を利く=話す 口を噤む=黙る 馬鹿にする=見下す 胡麻を擂る=
    匙を投げる=諦める 音を上げる=諦める 足を運ぶ=行く 腰を下ろす=座る 身に付ける=得る 恥をかく=恥じる
    嘘をつく=だます:にを 罠に掛かる=だます:がを 世話を焼く=世話する 面倒を見る=世話する 喧嘩を売る=挑む
    顔を出す=出席する 目を付ける=注目する 心を開く=信頼する:にを 力を合わせる=協力する 頭を悩ます=悩む
    息が切れる=疲れる 歯を食いしばる=我慢する 風邪を引く=病気する 声を掛ける=話しかける
    気をつける=注意する:を-,に-
    水に流す=許す 棒に振る=失う 恩を返す=感謝する 骨が折れる= 骨を折る= 足を洗う= 足を引っ張る= 首を切る=
    手を打つ= 手を切る= 顔を潰す= 泥を塗る= 水を差す= 釘を刺す= 猫を被る= 道草を食う= 泡を食う= 羽を伸ばす=
    胸を打つ= 心を打つ= 鼻を折る= 尻を叩く= 根に持つ= 図に乗る= 調子に乗る= 棚に上げる= 拍車を掛ける=
"""
# Most verbs make an idiom with these nouns, so only the verbs below are taken at their word.
BODY = word_set("""
    腹 首 気 手 目 顔 頭 胸 耳 口 足 肩 息 心 腰 鼻 舌 肝 尻 身 眉 歯 腕 膝 顎 喉 骨 血 尻尾 面 臍
""")
_LITERAL_VERBS = word_set("""
    殴る 蹴る 叩く 打つ ぶつ ぶつける 洗う 拭く 撫でる 触る 触れる 掴む 握る 踏む 噛む 刺す 切る 撃つ 絞める
    縛る 揉む 磨く 冷やす 温める 振る 見る 見詰める 閉じる 瞑る 開ける 開く 伸ばす 痛い 痛む 痛める 怪我する
    傷付ける 傷付く 治す 治る 折る 折れる 疲れる 震える 汚れる 濡れる 隠す 押さえる 引っ掻く つねる 舐める
""")


class Idiom(NamedTuple):
    text: str
    meaning: str  # Empty if the phrase may as well be meant literally.
    moves: tuple[tuple[str, str], ...] = ()  # From a case of the idiom to one of its meaning.


@cache
def _table() -> dict[tuple[str, str, str], Idiom]:
    table: dict[tuple[str, str, str], Idiom] = {}
    for entry in _IDIOMS.split():
        text, meaning, moves = [*re.split("[=:]", entry), ""][:3]
        noun, particle, verb = re.split("(?<=.)([がをに])", text, maxsplit=1)
        pairs = tuple((parse_case(a) or "", parse_case(b) or "") for a, b in re.findall("([^,])(.)", moves))
        idiom = Idiom(text, meaning, pairs)
        for nouns in {noun, "".join(parser.normal_forms(noun))}:
            for verbs in {verb, "".join(parser.normal_forms("を" + verb)[1:])}:
                table.setdefault((nouns, particle, verbs), idiom)
    return table


def find(nouns: tuple[str, ...], particle: str, verbs: tuple[str, ...]) -> Idiom | None:
    """Find the idiom that any spellings of a noun and a verb make. は and も may hide が or を."""
    particles = "がを" if particle in ("は", "も", "さえ", "の") else [particle.rstrip("はも")]
    keys = ((noun, own, verb) for noun in nouns for own in particles for verb in verbs)
    return next(filter(None, map(_table().get, keys)), None)


def may_be_one(noun: str, verb: str) -> bool:
    return noun in BODY and verb not in _LITERAL_VERBS
