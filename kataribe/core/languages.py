"""Languages as people name them in files and forms. No Django here."""

import re
import unicodedata
from collections.abc import Mapping

_OTHER_NAMES = {
    "en": "eng english 英語",
    "nl": "nld dut オランダ語",
    "fa": "fas per farsi ペルシア語 ペルシャ語",
    "ja": "jpn jp japanese 日本語",
    "ko": "kor 韓国語 朝鮮語",
    "zh": "zho chi chinese 中文 中国語",
    "ru": "rus ロシア語",
    "es": "spa スペイン語",
    "it": "ita イタリア語",
    "ar": "ara arabic アラビア語",
    "de": "deu ger ドイツ語",
    "fr": "fra fre フランス語",
}
_CODES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}


def language_code(typed: str, more_names: Mapping[str, str] | None = None) -> str:
    """Return nl for `NL`, `nld` or `オランダ語`. A language that is not known stays as typed."""
    plain = unicodedata.normalize("NFKC", typed).strip().rstrip(".").casefold().replace("_", "-")
    named = (more_names or {}).get(plain) or _CODES.get(plain)
    return named or (plain if re.fullmatch(r"[a-z]{2,3}(-\w+)*", plain) else typed.strip())


def base_language(typed: str) -> str:
    """Return a language's code without its region, such as en for `en_GB`."""
    return language_code(typed).partition("-")[0]
