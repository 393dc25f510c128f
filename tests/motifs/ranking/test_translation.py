import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from motifs.ranking import LibreTranslate, LocalTranslator, WordTable, to_english
from tests.motifs.ranking.samples import require_hub


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            httpd.requests.append((self.path, body))
            status, reply = httpd.reply or (
                200,
                json.dumps({"translatedText": [q.upper() for q in body["q"]]}),
            )
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply.encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.requests, httpd.reply, httpd.url = [], None, f"http://127.0.0.1:{httpd.server_port}/"
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def table(text):
    return WordTable.read(Source.from_bytes("words.csv", text.encode()))


def test_the_word_table_is_applied_before_translating(server):
    english = to_english(
        "Da's mooi.", "nl-BE", LibreTranslate(server.url, "key"), WordTable({"da's": "dat is"})
    )
    assert english == "DAT IS MOOI."
    sent = {"q": ["dat is mooi."], "source": "nl", "target": "en", "format": "text", "api_key": "key"}
    assert server.requests == [("/translate", sent)]


@pytest.mark.parametrize(
    ("tags", "sent"),
    [
        ("swe sv-FI SV", "sv"),
        ("ger deu de_AT", "de"),
        ("zh-Hant zh-hant zh-TW zh_HK cmn-Hant yue", "zh-Hant"),
        ("zh zh-Hans zh-CN zho cmn", "zh"),
        ("per fas pes prs", "fa"),
        ("no nor nob", "nb"),
        ("tl tgl fil", "tl"),
        ("iw heb", "he"),
        ("ain", "ain"),
        ("und", "auto"),
    ],
)
def test_a_language_is_named_as_the_server_knows_it(server, tags, sent):
    for tag in tags.split():
        to_english("從前有一個國王。", tag, LibreTranslate(server.url))
    assert {body["source"] for _, body in server.requests} == {sent}


def test_a_long_tale_goes_in_parts_and_keeps_its_paragraphs(server):
    text = "\n\n".join(["Er was eens een koning en " * 5 + "zo."] * 40)
    assert to_english(text, "", LibreTranslate(server.url)) == text.upper()
    assert [body["source"] for _, body in server.requests] == ["auto"] * 3


def test_english_is_not_sent(server):
    assert to_english("The fox ran.", "", LibreTranslate(server.url)) == "The fox ran."
    assert not server.requests


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((400, '{"error": "fa is not supported"}'), "fa is not supported"),
        ((502, "<html>"), "502"),
        ((200, "<html>"), "not LibreTranslate"),
        ((200, '{"translatedText": []}'), "not LibreTranslate"),
    ],
)
def test_a_bad_reply_is_explained(server, reply, message):
    server.reply = reply
    with pytest.raises(InputError, match=message):
        to_english("یکی بود", "fa", LibreTranslate(server.url))


def test_a_stopped_server_and_a_bad_address_are_explained(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match="does not answer"):
        to_english("یکی بود", "fa", LibreTranslate(server.url))
    with pytest.raises(InputError, match="http://"):
        LibreTranslate("translate.example")


def test_a_local_model_translates():
    """The smallest translator to hand works from English, so this checks the plumbing in that direction."""
    pytest.importorskip("transformers", reason="the torch extra is not installed")
    require_hub()
    translator = LocalTranslator("google-t5/t5-small", prefix="translate English to German: ")
    found = translator.translate(["The house is small.", "The dog sleeps."], "xx")
    assert "Haus" in found[0] and "Hund" in found[1]
    with pytest.raises(InputError, match="must be told"):
        LocalTranslator("models/{language}-en").translate(["Hallo"], "")


def test_whole_words_are_replaced_once_and_longest_first():
    words = table("Colloquial;Written\nخونه;خانه\nمیره;می‌رود\na;b\nb;c\na a;twice\nじゃ;では\n")
    assert words.apply("ميره خونه، خونه‌دار") == "می‌رود خانه، خونه‌دار"
    assert words.apply("A b ab a  a.") == "b c ab twice."
    assert words.apply("それじゃ行く") == "それでは行く"


def test_a_contradiction_names_its_row():
    with pytest.raises(InputError, match=r"words\.csv, row 3"):
        table("colloquial,written\nnee,neen\nNee,niet\n")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(alphabet='ab ,\n"\u200c\u064eあ'), st.text())
def test_any_table_is_read_or_refused(rows, text):
    try:
        assert isinstance(table(f"colloquial,written\n{rows}").apply(text + rows), str)
    except InputError as error:
        assert "words.csv" in str(error)
