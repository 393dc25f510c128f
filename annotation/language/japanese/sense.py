"""Whether the nouns of one use make sense with nothing around them."""

from annotation.language.records import Filler, Hint, Use, word_set

# Verbs that tell of no event, or whose meaning lies in a part of the sentence that three cases leave out.
_EMPTY_VERBS = word_set("""
    ある いる おる ござる ございます 踏まえる 介す 介する 則る 画する 為す なる できる いたす なさる
    くださる いただく いらっしゃる 参る 申す 申し上げる 存じる 言う 言える 思う 思える 称する 題する みなす
    見なす 名付ける 指す さす 意味する 表記する 略す 略する よる 因る 依る 拠る 対する 関する おく 於く
    つく わたる あたる 当たる 際する 通じる 通ずる 限る 過ぎる すぎる 基づく 伴う 応じる 応ずる 沿う 即する
    係る かかわる 関わる まつわる ちなむ 由来する 相当する 該当する 至る いたる 欠かす 問う しれる 知れる
    いく いける くる みる しまう かかる 掛かる 異なる 違う 属す 関連する 関係する 次ぐ 特化する 接する
    面する 隔てる 倣う 似る 位置する 存在する 含む 含める 有する 属する 占める 要する 除く 併せる あわせる
    合わせる 向ける 経る めぐる 比べる 足りる 適する 兼ねる
""")
# Potential forms, which analysers list as verbs of their own: being able to do a thing changes nothing.
_POTENTIAL_VERBS = word_set("""
    使える 読める 書ける 学べる 過ごせる 楽しめる 選べる 味わえる 作れる 行える 買える 飲める 遊べる 話せる
    行ける 持てる 出せる 探せる 会える 出会える 働ける 暮らせる 歩ける 走れる 泳げる 眠れる 扱える 払える
    送れる 貰える もらえる なれる いただける 頂ける いえる 聴ける 聞ける 見れる 取れる 撮れる 残せる
    活かせる 生かせる 防げる 守れる 直せる 果たせる 見渡せる 見下ろせる 習える 治せる 引き出せる 作り出せる
    取り出せる 取り組める 申し込める 打てる 消せる 待てる 望める 臨める 笑える 歌える 住める 乗れる 勝てる
    稼げる 試せる 頼れる 目指せる 頑張れる くつろげる 寛げる うかがえる
""")
# With a verbal noun these add little, so its own object is missed: 提供を行う.
_LIGHT_VERBS = word_set("""
    行う 図る 計る はかる 目指す 実施する 開始する 始める 進める 続ける 試みる 推進する
""")
# Verbs whose subject is seldom a person, so that 人 cannot stand in for one that is missing.
_IMPERSONAL_VERBS = word_set("""
    示す 表す 超える 越える 上回る 下回る 及ぼす もたらす 引き起こす 生む 生じる 招く 誇る 備える 搭載する
    構成する なす 成す 果たす 呈する 帯びる 発揮する 促す 促進する 記録する 結ぶ 流れる 持つ 伴う 放つ 彩る
    物語る 反映する
""")
# Nouns that stand for something said elsewhere, or that mean nothing without "of what".
_EMPTY_NOUNS = word_set("""
    こと 事 もの 物 モノ の ん ところ 所 とこ 方 ほう かた 方々 者 ため 為 わけ 訳 はず よう 様 まま 際
    とき 時 うち 内 これ それ あれ どれ ここ そこ あそこ どこ こちら そちら あちら どちら これら それら 何
    なに なん 何か 誰 だれ いずれ 上 下 中 前 後 間 先 外 他 ほか その他 側 横 隣 奥 もと 元 基 下記 上記
    以下 以上 以外 前者 後者 両者 両方 双方 一方 一部 部分 全部 全体 すべて 全て 多く 大半 大部分 ほとんど
    半分 半数 一つ ひとつ 一種 それぞれ 各々 自体 自身 複数 多数 点 面 旨 分 度 数 量 率 性 的 感 類 系 型
    式 等 程度 場合 通り 辺り あたり 周辺 付近 中心 範囲 対象 種類 種 一般 最後 最初 形 状態 状況 様子 内容
    傾向 可能性 必要 ケース 例 感じ 気 風 ふう 向き 方向 一員 一環 一端 主 代わり 次 別 逆 実際 同時 サイド
    両側 周囲 箇所 個所 有無 形状 形態 性質 区別 あり方 表向き 同社 当社 弊社 中間 一面 側面 面々 過程 段階
    総称 名称 呼称 略称 通称 用語 概念 要素 役 名 位置 結果 目的 前提 きっかけ 機 契機 際限 限り 余地 系列
    位 割 末 頃 ころ
""")
_EMPTY_ENDINGS = word_set("""
    等 など 以上 以下 以外 以内 以降 程度 全体 自体 自身 同士 的 側 間 用 向け ごと 毎 別 系 上 中 後 前 時
""")
# These only look as if they had such an ending.
_TRUE_WORDS = word_set("""
    人間 時間 仲間 空間 期間 居間 世間 名前 費用 使用 利用 信用 作用 雇用 採用 背中 屋上 売上 向上 差別
    目的
""")
# With ニ these are adverbs, which the sentence can do without.
_ADVERBS = word_set("""
    一緒 一気 一斉 永久 永遠 同時 実際 絶対 本当 最初 最後 次 主 逆 別 特 共 とも 順 順番 交互 相互 互い
    非常 個別 一般 中心 メイン 東西 南北 前後 左右 上下 背景 理由 前提 きっかけ 機 もと 基 元 ベース テーマ
    目的 対象 一度 徐々 次第 自由 気軽 簡単 ため 為 際 とき 時 うち 前 後 間 ほか 他 代わり 以外 以上 ごと
    たび 度 上 基本 参考
""")
# With ニ and no ヲ these make idioms that take few subjects: 手に入る, 気に障る.
_IDIOM_NOUNS = word_set("手 身 気 目 耳 口 役 頭 心 胸")
# Their meaning lies in a ト phrase or an adverb: 名作と呼ぶ, 小さく見える.
_RESULT_VERBS = word_set("""
    する 呼ぶ 感じる 見える 見る 考える 保つ 仕上げる 仕上がる 聞こえる 扱う 捉える 比較する
""")
_PEOPLE = word_set("""
    私 わたし 僕 ぼく 俺 我々 あなた 君 彼 彼女 彼ら 自分 みんな 皆 父 母 兄 姉 弟 妹 夫 妻 親 娘 息子 孫
    祖父 祖母 子 子供 子ども 赤ちゃん 男 女 男性 女性 少年 少女 友達 家族 生徒 選手 教師 スタッフ 犬 猫 鳥
    馬 王 警察 政府 会社 企業
""")
_PERSON_ENDINGS = tuple(word_set("人 者 員 師 士 家 生 客 民 長 官 氏 さん 様 ちゃん くん たち 達 ら 親"))


def is_person(filler: Filler) -> bool:
    return (
        filler.has(Hint.PERSON, Hint.OUTSIDE)
        or filler.word in _PEOPLE
        or filler.word.endswith(_PERSON_ENDINGS)
    )


def sensible_part(verb: str, use: Use) -> Use | None:
    """Return the arguments to keep, or None if what is left would not make sense."""
    if verb in _EMPTY_VERBS or verb in _POTENTIAL_VERBS or any(f.has(Hint.PARTIAL) for f in use.values()):
        return None
    if "ni" in use and (use["ni"].has(Hint.OUTSIDE) or use["ni"].word in _ADVERBS) and verb != "する":
        use = {case: filler for case, filler in use.items() if case != "ni"}
    subject, thing, goal = use.get("ga"), use.get("wo"), use.get("ni")
    if len({filler.word for filler in use.values()}) < len(use) or any(map(is_empty, use.values())):
        return None
    if any(filler and filler.has(Hint.OUTSIDE, Hint.DISTANT) for filler in (thing, goal)):
        return None
    if verb in ("する", "やる") and (goal or not thing or thing.has(Hint.MODIFIED, Hint.DESCRIBED)):
        return None
    if goal and (goal.has(Hint.RELATIVE) or (thing and goal.has(Hint.MODIFIED) and _is_abstract(goal))):
        return None
    if any(
        filler and filler.has(Hint.NAME) and filler.has(Hint.MODIFIED, Hint.RELATIVE)
        for filler in (thing, goal)
    ):
        return None
    if goal and not thing and goal.word in _IDIOM_NOUNS:
        return None
    nearest = thing or goal or subject
    if nearest and nearest.has(Hint.MODIFIED) and nearest.has(Hint.ACTION) and verb in _LIGHT_VERBS:
        return None
    if subject is None:
        return use if thing and verb not in _IMPERSONAL_VERBS else None
    if not thing and not goal and subject.has(Hint.OUTSIDE, Hint.DISTANT):
        return None
    if is_person(subject):
        return use
    if len(use) > 1 and subject.has(Hint.MODIFIED, Hint.RELATIVE):
        return None  # A thing seldom acts on others, unless as the particular thing that the text meant.
    return None if subject.has(Hint.DISTANT, Hint.TOPIC, Hint.NAME) else use


def _is_abstract(filler: Filler) -> bool:
    return filler.has(Hint.ACTION) or filler.word.endswith(("さ", "性", "的", "状", "化"))


def is_empty(filler: Filler) -> bool:
    word = filler.word
    if filler.has(Hint.VAGUE) or word in _EMPTY_NOUNS:
        return True
    return len(word) > 2 and word.endswith(tuple(_EMPTY_ENDINGS)) and word[-2:] not in _TRUE_WORDS


def completes_verb(verb: str, companion: Filler | None, manner: bool = False) -> bool:
    """Return whether a ト phrase, or else an adverb of manner, is one that the verb cannot do without."""
    if verb in _RESULT_VERBS:
        return True
    return not manner and not (companion and is_person(companion))
