"""The requests to time. Pages and routes that take no argument are found and asked without being listed.

A {name} stands for a value that `routes.Values` draws afresh for each repetition.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Request:
    method: str
    path: str
    data: dict[str, Any] = field(default_factory=dict)
    status: int = 0  # By default, any success; a page's form must redirect.
    after: "Request | None" = None


def post(path: str, /, **data: Any) -> Request:
    return Request("post", path, data)


READS = """
/frames/?search={kanji} /frames/?page=last /frames/?template /frames/imports/1/remove/
/sentences/?search={kanji}&page=2 /sentences/export.csv
/sentences/{sentence}/edit/ /features/hunger/edit/ /features/known/?kind=gold&language=ja
/campaigns/estimate/?features=joy&cases=ga&cases=wo&quota=10&screening=on
/campaigns/1/ /campaigns/1/quota/ /campaigns/1/add/ /campaigns/1/import/ /campaigns/1/sentences/
/campaigns/1/delete/ /campaigns/1/sentences/?search={kanji} /campaigns/1/tasks.csv /campaigns/1/answers.csv
/campaigns/1/features/?features=all /api/v1/campaigns/1/projection/
/campaigns/1/recruiting/ /campaigns/1/recruiting/links.csv /campaigns/1/quality/ /campaigns/1/workers/
/campaigns/1/workers/?search=person-{enrollment} /campaigns/1/workers/?flagged=1
/campaigns/1/workers/{enrollment}/ /campaigns/1/review/ /campaigns/1/payments/
/campaigns/1/payments/list.csv /campaigns/1/platform/ /campaigns/1/platform/codes/ /join/{invite}/
/dictionary/2/ /dictionary/2/?page={deep} /dictionary/2/?search={kanji}
/dictionary/2/?case=wo&feature=fear&change=increase&order=strongest
/dictionary/2/?order=least-certain&page={deep} /dictionary/2/quality/ /dictionary/2/events/
/dictionary/2/events/?case=wo&feature=fear&feature2=joy&change2=decrease /dictionary/2/events.csv
/dictionary/2/events/{sentence}/ /dictionary/2/coverage/ /dictionary/2/coverage.csv /dictionary/2/difference/
/dictionary/2/difference.csv /dictionary/2/share/ /dictionary/2/bundle.zip /dictionary/2/long.csv
/dictionary/2/wide.csv /dictionary/0/
/use/results/{result}/ /use/results/{result}/missing/ /use/results/{result}/rows.csv /jobs/{result}/
/motifs/?order=teaches /motifs/?search={english} /motifs/?show=all&motif=K /motifs/tales/{tale}/
/motifs/tales/{tale}/next/ /motifs/tales/{tale}/history/ /motifs/tales/{tale}/edit/
/motifs/tales/{tale}/delete/ /motifs/index/?search={english} /motifs/index/K/ /motifs/index/K1021/
/motifs/index/F51.901/edit/ /motifs/index/F51.901/delete/ /motifs/export/labels.csv /motifs/export/labels.xml
/motifs/export/suggestions.csv /motifs/export/tales.jsonl /motifs/collections/1/ /motifs/collections/1/delete/
/welcome/Mw/{welcome}/ /setup/{setup}/
/api/v1/sentences/?search={kanji} /api/v1/sentences/{sentence}/ /api/v1/sentences/export/csv/
/api/v1/campaigns/1/ /api/v1/campaigns/1/sentences/ /api/v1/campaigns/1/export/answers/csv/
/api/v1/releases/latest/ /api/v1/releases/2/entries/ /api/v1/releases/2/entries/?search={kanji}
/api/v1/releases/2/events/?effect=wo:fear:increase /api/v1/releases/2/events/{sentence}/
/api/v1/releases/2/events/{sentence}/similar/ /api/v1/releases/2/coverage/
/api/v1/releases/2/difference/?against=1 /api/v1/releases/2/bundle/ /api/v1/releases/2/export/long/csv/
/api/v1/use/results/{result}/ /api/v1/use/results/{result}/export/rows/csv/ /api/v1/jobs/{result}/
/api/v1/motifs/index/K1021/ /api/v1/motifs/index/search/?search={english}
/api/v1/motifs/index/search/?search=t /api/v1/motifs/collections/1/ /api/v1/motifs/collections/1/compare/2/
/api/v1/motifs/tales/?search={english} /api/v1/motifs/tales/{tale}/ /api/v1/motifs/tales/{tale}/suggestions/
/api/v1/motifs/tales/{tale}/labels/ /api/v1/motifs/tales/{tale}/history/ /api/v1/motifs/tales/{tale}/similar/
/api/v1/motifs/tales/{tale}/notes/ /api/v1/motifs/export/labels/csv/
/sentences/verbs/1/ /campaigns/1/predictions/ /campaigns/1/payments/approve.txt /dictionary/1/delete/
/api/v1/verbs/1/ /api/v1/campaigns/1/links/export/csv/ /api/v1/campaigns/1/payments/
/api/v1/campaigns/1/payments/export/csv/ /api/v1/campaigns/1/payments/prolific/approve/
/api/v1/campaigns/1/quality/ /api/v1/campaigns/1/recruiting/ /api/v1/campaigns/1/shared-link/
/api/v1/campaigns/1/workers/ /api/v1/campaigns/1/predictions/agreement/
/api/v1/releases/2/export/coverage/csv/ /api/v1/releases/2/export/events/csv/
/motifs/?show=all&search=glass+slipper /motifs/?show=all&genre=1&date=1950s /motifs/?show=all&page=last
/motifs/tales/{tale}/read/ /motifs/tales/{tale}/split/ /motifs/tales/{tale}/translation/
/motifs/types/?search={english} /motifs/types/ATU%20510A/ /motifs/questions/tales/?search={english}
/motifs/questions/tales/?all_of=D,K&none_of=F /motifs/questions/counts/?by=place&of=types
/motifs/questions/pairs/?motif=K /motifs/questions/pairs.csv /api/v1/motifs/questions/tales/csv/
/api/v1/motifs/types/ATU%20510A/ /api/v1/motifs/tales/{tale}/types/
/api/v1/motifs/tales/{tale}/alignments/ATU%20510A/
""".split()  # noqa: SIM905

_FRAMES, _TALES, _LABELS = Path("frames.csv"), Path("first.jsonl"), Path("decisions.csv")
_PROBLEMS, _CODES, _ANSWERS = Path("problems.txt"), Path("codes.csv"), Path("some-answers.csv")
_ENTRIES, _INDEX, _SENTENCES = Path("entries.csv"), Path("index.txt"), Path("sentences.csv")
_WORDING = {"name": "thirst", "question": "{{word}}?", "explanation": "x", "increase": "+", "decrease": "-"}
_FEATURE = {f"{language}-{name}": text for language in ("en", "ja") for name, text in _WORDING.items()}
_SENTENCE = {"text": "犬が{kanji}を運ぶ", "language": "ja", "verb": "運ぶ"}
_ARGUMENTS = [{"case": "ga", "word": "犬"}, {"case": "wo", "word": "{kanji}"}]
_PROBLEM = {"text": "太郎は次郎に{kanji}を見せた。彼は喜んだ。", "pronoun": "彼"}
_PLAN = {"name": "new", "features": ["joy", "pain"], "cases": ["ga", "wo"], "quota": 10}
_MISSING = [{"predicate": "煮る", "sentence": "母が豆を煮る", "words": {"ga": "母", "wo": "豆"}}]
PASSWORD = "a phrase of some length"
_CODE_NAMES = ("finished", "declined", "practice", "attention", "stopped")
_TERMS = {"platform": "link", "visit_length": 60, "pay": 1, "fee": 0, "currency": "JPY", "address_share": 30}
_RULES = dict.fromkeys(("on_gold", "on_sameness", "on_disagreement", "on_attention", "on_speed"), "flag")
_TALE = "/api/v1/motifs/tales/{tale}/"
_DECIDE = post(f"{_TALE}decide/", motif="D100", verdict="accept", end=4)
_JOIN = post("/api/v1/join/{invite}/")
_LEASE = Request("post", "/api/v1/work/lease/", after=_JOIN)
_QUEUE = post("/api/v1/releases/")
_RESULTS = post("/campaigns/1/platform/codes/", upload=_CODES)
_NOTE = post(f"{_TALE}notes/", text="{passage}")
_PREVIEW = post("/campaigns/1/import/", upload=_ANSWERS)

WRITES = [
    post("/login/", username="second", password=PASSWORD),
    post("/logout/"),
    Request("get", "/api/v1/releases/2/lexicon-agreement/", status=404),  # The sentences are made up.
    post("/setup/{setup}/", username="first", password1=PASSWORD, password2=PASSWORD),
    Request(
        "post",
        "/welcome/Mw/set-password/",
        {"new_password1": PASSWORD, "new_password2": PASSWORD},
        after=Request("get", "/welcome/Mw/{welcome}/"),
    ),
    post("/language/", language="en"),
    Request("post", "/account/", {"name": "script"}, 302),
    post(
        "/account/password/",
        old_password=PASSWORD,
        new_password1="a {kanji} b c d",
        new_password2="a {kanji} b c d",
    ),
    post("/account/tokens/1/revoke/"),
    Request("post", "/account/people/", {"username": "new", "role": "annotator"}, 302),
    post("/account/people/3/", role="folklorist"),
    Request("post", "/jobs/{reply[id]}/cancel/", after=_QUEUE),
    post("/frames/", upload=_FRAMES),
    post("/frames/starter/"),
    post("/frames/imports/1/remove/"),
    Request("delete", "/api/v1/frames/1/"),
    post("/sentences/generate/", method="joint"),
    post("/sentences/new/", **_SENTENCE, ga="犬"),
    post("/sentences/{sentence}/edit/", **_SENTENCE, ga="犬"),
    post("/sentences/{sentence}/exclude/", excluded="yes"),
    post("/features/new/", key="thirst2", group="other", **_FEATURE),
    post("/features/hunger/edit/", group="other", **_FEATURE),
    post("/features/known/", upload=Path("checks.csv")),
    post(
        "/features/known/new/", question="{question}", marked="【犬】が走る", answer="increase", kind="gold"
    ),
    post("/features/known/1/", active="no"),
    post("/campaigns/new/", **_PLAN, confirmed="yes"),
    post("/campaigns/1/pause/", paused="yes"),
    post("/campaigns/1/quota/", quota=12),
    Request("post", "/campaigns/1/delete/", status=200),
    Request("delete", "/api/v1/campaigns/1/", status=400),
    post("/campaigns/1/add/", language="ja", confirmed="yes"),
    _PREVIEW,
    Request("get", "/imports/{reply[id]}/", after=_PREVIEW),
    Request("post", "/imports/{reply[id]}/", {"confirm": "on"}, after=_PREVIEW),
    post("/campaigns/1/sentences/{sentence}/", verdict="failed"),
    post("/campaigns/1/recruiting/", **_TERMS, **{f"code_{name}": name for name in _CODE_NAMES}),
    post("/campaigns/1/recruiting/links/", action="make", count=1000),
    post("/campaigns/1/recruiting/links/", action="revoke"),
    post("/campaigns/1/quality/", gold_rate=15, attention_checks=1, least_seconds=1, **_RULES),
    post("/campaigns/1/quality/promote/"),
    post("/campaigns/1/workers/{enrollment}/", action="exclude"),
    post("/campaigns/1/workers/{enrollment}/", action="erase", sure="on"),
    post("/campaigns/1/review/", task="{task}", action="1"),
    post("/campaigns/1/payments/", forget="on"),
    Request(
        "post",
        "/campaigns/1/platform/",
        {"language": "ja", "encoding": "utf-8", "separator": "@", "header": "{header}"},
        200,
    ),
    _RESULTS,
    Request("get", "/campaigns/1/platform/codes/?held={reply[id]}", after=_RESULTS),
    post("/dictionary/", method="glad"),
    post("/dictionary/lexicon/"),
    post("/dictionary/1/delete/"),
    post("/campaigns/1/predictions/", lexicon="on"),
    post("/sentences/verbs/", verbs="運ぶ"),
    post("/sentences/import/", upload=_SENTENCES),
    post("/dictionary/import/", upload=_ENTRIES),
    post("/dictionary/2/share/", title="A title"),
    Request("post", "/use/", {"text": "{japanese}"}, 200),
    Request("post", "/use/", {"text": "{japanese}", "release": 2, "with_lexicon": "on"}, 200),
    Request("post", "/use/resolve/", {**_PROBLEM, "candidate1": "太郎", "candidate2": "次郎"}, 200),
    post("/use/problems/", upload=_PROBLEMS, method="default"),
    post("/use/evaluate/", upload=_PROBLEMS),
    post("/use/campaign/", **_PLAN, listed="{listed}", chosen=0, confirmed="yes"),
    post("/motifs/samples/"),
    post("/motifs/set-up/"),
    post("/motifs/types/download/"),
    post("/motifs/printed-index/", format="html"),
    post("/motifs/tales/move/?show=all", collection="Moved", shown="{all_tales}"),
    post("/motifs/tales/{tale}/split/", at=100, revision=1, identifier="split"),
    post("/motifs/tales/{tale}/reopen/"),
    post("/motifs/tales/add/", upload=_TALES),
    post("/motifs/tales/add/", action="paste", **{"paste-text": "{passage}"}),
    post("/motifs/tales/{tale}/edit/", text="{passage}", identifier="edited", revision=1),
    post("/motifs/tales/{tale}/delete/"),
    post("/motifs/tales/{tale}/settle/", motif="F51", verdict="accept"),
    post("/motifs/index/", upload=_INDEX),
    Request("post", "/motifs/index/K/", status=200),
    post("/motifs/index/download/"),
    post("/motifs/index/new/", code="F51.902", caption="A ladder of hair."),
    post("/motifs/index/F51.901/edit/", caption="A ladder of {english}."),
    post("/motifs/index/F51.901/delete/"),
    post("/motifs/labels/import/", upload=_LABELS),
    post("/motifs/collections/1/", name="Renamed"),
    post("/motifs/collections/1/delete/"),
    post("/motifs/suggest/", top=20, method="bm25"),
    post("/motifs/evaluation/", methods="bm25"),
    post("/motifs/languages/", action="no-words"),
    post("/motifs/languages/prepare/"),
    post("/motifs/languages/translate/"),
    _JOIN,
    _LEASE,
    Request(
        "post",
        "/api/v1/work/answers/",
        {"answers": [{"id": "{reply[questions][0][id]}", "label": "increase"}]},
        after=_LEASE,
    ),
    Request("post", "/api/v1/work/reports/", {"id": "{reply[questions][0][id]}", "note": "x"}, after=_LEASE),
    Request("post", "/api/v1/jobs/{reply[id]}/cancel/", after=_QUEUE),
    post("/api/v1/frames/", file=_FRAMES),
    post("/api/v1/sentences/", **_SENTENCE, arguments=_ARGUMENTS),
    Request("put", "/api/v1/sentences/{sentence}/", {**_SENTENCE, "arguments": _ARGUMENTS}),
    post("/api/v1/sentences/generate/"),
    post("/api/v1/sentences/{sentence}/exclude/"),
    post("/api/v1/features/", key="thirst2", en=_WORDING, ja=_WORDING),
    post("/api/v1/campaigns/", **_PLAN),
    Request("patch", "/api/v1/campaigns/1/", {"quota": 12}),
    post("/api/v1/campaigns/price/", **_PLAN),
    post("/api/v1/campaigns/1/sentences/"),
    post("/api/v1/campaigns/1/sentences/price/"),
    post("/api/v1/campaigns/1/features/", features=["hunger"]),
    post("/api/v1/campaigns/1/features/price/", features=["hunger"]),
    post("/campaigns/1/features/", features="hunger", confirmed="yes"),
    post("/api/v1/campaigns/1/sentences/{sentence}/verdict/", passed=False),
    post("/api/v1/campaigns/1/answers/", file=_ANSWERS),
    post("/api/v1/campaigns/1/codes/", file=_CODES, person="worker", code="code"),
    Request("delete", "/api/v1/campaigns/1/codes/"),
    post("/api/v1/campaigns/1/visits/{code}/refuse/"),
    post("/api/v1/campaigns/1/workers/{enrollment}/exclude/"),
    post("/api/v1/campaigns/1/links/", count=1000),
    Request("delete", "/api/v1/campaigns/1/links/"),
    Request("patch", "/api/v1/campaigns/1/quality/", {"gold_rate": 15}),
    Request("patch", "/api/v1/campaigns/1/recruiting/", {"visit_length": 50}),
    Request("patch", "/api/v1/campaigns/1/shared-link/", {"open": False}),
    post("/api/v1/campaigns/1/predictions/lexicon/"),
    post("/api/v1/verbs/", verbs=["運ぶ"]),
    post("/api/v1/sentences/import/", file=_SENTENCES),
    _QUEUE,
    Request("delete", "/api/v1/releases/1/"),
    post("/api/v1/releases/import/", file=_ENTRIES),
    post("/api/v1/releases/load-lexicon/"),
    Request("patch", "/api/v1/releases/2/credit/", {"title": "A title"}),
    post("/api/v1/use/apply/", text="{japanese}", estimate=True),
    post("/api/v1/use/resolve/", **_PROBLEM, candidates=["太郎", "次郎"], release=2),
    post("/api/v1/use/apply-file/", file=Path("text.txt")),
    post("/api/v1/use/resolve-file/", file=_PROBLEMS),
    post("/api/v1/use/evaluate/", file=_PROBLEMS),
    post("/api/v1/use/campaign/", name="gaps", missing=_MISSING, features=["joy"]),
    post("/api/v1/motifs/index/", code="F51.902", caption="A ladder of hair."),
    Request("put", "/api/v1/motifs/index/F51.901/", {"caption": "A ladder of {english}."}),
    Request("delete", "/api/v1/motifs/index/F51.901/"),
    post("/api/v1/motifs/index/match/", text="{passage}"),
    post("/api/v1/motifs/index/match/", text="{passage}", wait=False),
    post("/api/v1/motifs/index/import/", file=_INDEX),
    post("/api/v1/motifs/collections/", name="New"),
    Request("put", "/api/v1/motifs/collections/1/", {"name": "Renamed"}),
    Request("patch", "/api/v1/motifs/collections/1/", {"name": "Renamed"}),
    Request("delete", "/api/v1/motifs/collections/1/"),
    post("/api/v1/motifs/tales/", identifier="new", text="{passage}"),
    Request("patch", _TALE, {"text": "{passage}"}),
    Request("delete", _TALE),
    post("/api/v1/motifs/tales/import/", file=_TALES),
    _DECIDE,
    Request("post", f"{_TALE}undo/", after=_DECIDE),
    Request("post", f"{_TALE}withdraw/", {"decision": "{decision}"}, after=_DECIDE),
    post(f"{_TALE}reject/", motifs=["D100", "F51", "K1021"]),
    post(f"{_TALE}finish/"),
    _NOTE,
    Request("put", f"{_TALE}notes/{{note}}/", {"text": "{passage}"}, after=_NOTE),
    Request("delete", f"{_TALE}notes/{{note}}/", after=_NOTE),
    post(f"{_TALE}blind/", blind=True),
    post(f"{_TALE}split/", at=100, revision=1),
    post("/api/v1/motifs/tales/move/", tales=["{tale}"], collection="Moved"),
    post("/api/v1/motifs/types/import/"),
    post("/api/v1/motifs/printed-index/", format="html"),
    post("/api/v1/motifs/suggestions/", method="bm25", download=False),
    post("/api/v1/motifs/labels/import/", file=_LABELS),
    post("/api/v1/motifs/evaluation/", methods=["bm25"]),
    post("/api/v1/motifs/models/"),
    post("/api/v1/motifs/translations/"),
    post("/api/v1/motifs/word-table/", file=Path("words.csv")),
    Request("delete", "/api/v1/motifs/word-table/"),
    post("/api/v1/motifs/samples/"),
    Request("patch", "/api/v1/motifs/settings/", {"translator": "none"}),
]
