"""The four answers to "how does the event change this feature?"."""

CHANGES = ("increase", "decrease", "no_change", "not_applicable")
NO_CHANGE = CHANGES.index("no_change")  # The places before it are those of a rise and a fall.
# Other ways in which files write them.
SPELLINGS = {
    "increase": "increases increased 増える ふえる 増加 増",
    "decrease": "decreases decreased 減る へる 減少 減",
    "no_change": "unchanged doesnotchange 変化しない 変化なし 変化無し 変わらない",
    "not_applicable": "na n/a doesnotapply 無関係 該当なし 該当しない 当てはまらない この特徴を持たない",
}
# Careful people differ over these two.
CONFUSED = [NO_CHANGE, CHANGES.index("not_applicable")]
