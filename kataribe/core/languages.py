"""Languages as people name them in files and forms. It needs none of Django's settings."""

import re
import unicodedata
from functools import cache

from django.conf.locale import LANG_INFO

_OTHER_NAMES = {
    "en": "eng 英語",
    "nl": "nld dut オランダ語",
    "fa": "fas per farsi ペルシア語 ペルシャ語",
    "ja": "jpn jp",
    "ko": "kor 韓国語 朝鮮語",
    "zh": "zho chi chinese 中文 中国語",
    "ru": "rus ロシア語",
    "es": "spa スペイン語",
    "it": "ita イタリア語",
    "ar": "ara arabic アラビア語",
    "de": "deu ger ドイツ語",
    "fr": "fra fre フランス語",
}


@cache
def _languages() -> dict[str, str]:
    names = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}
    for code, info in LANG_INFO.items():
        names.update({str(info[key]).casefold(): code for key in ("name", "name_local") if key in info})
    return names


def language_code(typed: str) -> str:
    """Return nl for `Dutch`, `Nederlands` or `NL`. A language that is not known stays as typed."""
    plain = unicodedata.normalize("NFKC", typed).strip().rstrip(".").casefold().replace("_", "-")
    return _languages().get(plain) or (plain if re.fullmatch(r"[a-z]{2,3}(-\w+)*", plain) else typed.strip())


def base_language(typed: str) -> str:
    """Return a language's code without its region, such as en for `en_GB`."""
    return language_code(typed).partition("-")[0]
