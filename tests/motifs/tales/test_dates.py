import pytest
from hypothesis import given
from hypothesis import strategies as st

from motifs.tales.dates import understand
from tests.motifs.helpers import SEEDED

TYPED = {
    "1918": ["1918", "c. 1918", "ca.1918", "[1918?]", "Spring 1918", "大正7年", "１９１８年頃", "1918 г."],
    "1950-05": ["1950-05", "May 1950", "5/1950", "1950年5月", "mei 1950", "V.1950"],
    "1955-03-04": [
        *("1955-03-04", "1955/3/4", "4 March 1955", "March 4th, 1955", "4. März 1955", "4 марта 1955 г."),
        *("4.III.1955", "4-Mar-1955", "19550304", "1955-03-04 00:00:00", "1955-03-04T10:30:00Z", "S30.3.4"),
        *("昭和30年3月4日", "昭和三十年三月四日", "1955（昭和30）年3月4日", "昭和30（1955）年3月4日"),
    ],
    "1950-12-25": ["25/12/1950", "12/25/1950", "25.12.1950"],
    "1950": ["03/04/1950", "3.4.1950"],
    "1950/1955": ["1950-1955", "1950–55", "1950/1955", "between 1950 and 1955", "1950年〜1955年"],
    "1910/1911": ["1910-11"],
    "1920/1929": ["1920s", "the late 1920's", "1920年代"],
    "9990/9999": ["9990s"],
    "1800/1899": ["19th century", "19世紀"],
    "1950-05-03/1950-05-05": ["3-5 May 1950", "1950-05-03/1950-05-05"],
    "1950-05/1950-06": ["May-June 1950", "1950-05/1950-06"],
    "None": [
        "",
        "3/4/50",
        "n.d.",
        "before 1900",
        "31 February 1950",
        "1955-1950",
        "۱۳۴۵/۶/۱۲",
        "1345 SH",
        "18000",
    ],
}


@pytest.mark.parametrize("meant", TYPED)
def test_a_date_is_understood_as_far_as_it_is_certain(meant):
    assert {typed: str(understand(typed)) for typed in TYPED[meant]} == dict.fromkeys(TYPED[meant], meant)


@SEEDED
@given(st.lists(st.sampled_from([*"0139-/. s十年", "1950", "9999", "May", "昭和", "century"])).map("".join))
def test_any_text_gives_a_period_that_runs_forward_or_none(typed):
    period = understand(typed)
    assert period is None or (period.earliest <= period.latest and str(period))
