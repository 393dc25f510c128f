import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.anaphora import Problem, read_problems
from kataribe.core.errors import InputError
from kataribe.core.sources import Source
from tests.annotation.anaphora.samples import TWINS, jwsc

HEADER = "text,pronoun,candidate1,candidate2,answer,pronoun_start\n"
TEXT = "兄は弟を見た。彼は彼を呼んだ。"


def read(text, name="p.txt", encoding="utf-8", answers=True):
    return read_problems(Source.from_bytes(name, text.encode(encoding)), answers)


def test_the_five_line_layout_gives_problems_answers_and_twins():
    found = read(jwsc())
    assert found.problems[1] == Problem(*TWINS[1][:3])
    assert found.answers == [0, 1] * 12
    assert found.groups == [number // 2 for number in range(24)]


@pytest.mark.parametrize(
    ("change", "encoding"),
    [
        (lambda text: text.replace("\n", "\r\n"), "cp932"),
        (lambda text: "\n\n" + text.rstrip(), "utf-16"),
        (lambda text: text.replace("\n\t\t\n", "\nx\tあ\n"), "utf-8-sig"),
        (lambda text: text.replace("\n\t\t\n", "\n"), "utf-8"),
        (lambda text: text.replace("、　", ","), "utf-8"),
        (lambda text: "\n".join(line.split("\t")[1] for line in text.splitlines()), "utf-8"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(change, encoding):
    assert read(change(jwsc()), encoding=encoding) == read(jwsc())


@pytest.mark.parametrize("answer_line", ["", "\t", "A\t", "A\tでたらめな答えです"])
def test_answer_lines_are_not_read_unless_asked_for(answer_line):
    lines = jwsc().splitlines()
    lines[3::5] = [answer_line] * 24
    found = read("\n".join(lines), answers=False)
    assert (found.problems, found.answers) == (read(jwsc()).problems, [])


def test_a_candidate_may_hold_a_comma_or_the_other_candidate():
    text = "赤い、大きな犬は犬を見た。それは吠えた。"
    found = read(jwsc([(text, "それ", ("赤い、大きな犬", "犬"), "犬")]))
    assert (found.problems[0].candidates, found.answers) == (("赤い、大きな犬", "犬"), [1])


def test_a_table_takes_offsets_and_answers_by_letter():
    found = read(f"{HEADER}{TEXT},彼,兄,弟,B,9\n", "p.csv")
    assert (found.problems[0].starts, found.answers) == ((9, None, None), [1])


def test_twins_are_grouped_even_when_the_file_is_shuffled():
    groups = read(jwsc(TWINS[::6] + TWINS[1::6])).groups
    assert groups[:4] == groups[4:] and len(set(groups)) == 4


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "p.txt", "holds no problem"),
        (jwsc(answers=False), "p.txt", "row 4: The answer is empty"),
        (jwsc().replace("he\t彼\n", "", 1), "p.txt", "row 1: A problem is five lines"),
        (f"{HEADER}{TEXT},彼,兄,弟,父,\n", "p.csv", "row 2: The answer “父” is neither"),
        (f"{HEADER}{TEXT},彼,兄,弟,兄,8\n", "p.csv", "row 2: “彼” is not at offset 8"),
        (f"{HEADER}{TEXT},彼,兄,弟,兄,x\n", "p.csv", "not a whole number"),
        (f"{HEADER}{TEXT},彼,兄,兄,兄,\n", "p.csv", "two different candidates"),
        (f"{HEADER}{'あ' * 1001},彼,兄,弟,兄,\n", "p.csv", "at most 1000"),
        (f"text,pronoun,candidate1\n{TEXT},彼,兄\n", "p.txt", "lacks candidate2"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_with_its_row(text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*'\n\n\t\t、,"。兄弟彼1\0 ', HEADER, TEXT, jwsc(TWINS[:1])]), max_size=25),
    st.sampled_from(["p.txt", "p.csv", "p.tsv", "p.jsonl", "p.xlsx"]),
    st.booleans(),
)
def test_any_file_gives_problems_or_a_message(pieces, name, answers):
    with contextlib.suppress(InputError):
        found = read("".join(pieces), name, answers=answers)
        assert len(found.groups) == len(found.problems) > 0


def test_the_whole_public_set_is_read(shared_data):
    found = read_problems(Source.from_path(shared_data / "anaphora" / "jwsc-train.txt"), answers=True)
    assert len(found.problems) == len(found.answers) == 1322
    assert found.groups[::2] == found.groups[1::2]
