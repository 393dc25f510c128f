"""A small index and a few tales, all model-written."""

import os

import pytest

from motifs.ranking import Motif, MotifIndex, Passage, Tale

CAPTIONS = {
    "A700": "Creation of the sun and moon.",
    "A1010": "A great flood covers the world.",
    "B11": "Dragon.",
    "B11.11": "A hero fights a dragon with a sword.",
    "B381": "A thorn is pulled from a lion's paw.",
    "D195": "A prince is turned into a frog.",
    "D1960": "Magic sleep that lasts for years.",
    "E422": "A corpse walks out of its grave.",
    "F54": "A plant grows up to the sky.",
    "G412": "A witch lures children into her house of cake.",
    "H36": "A lost slipper fits only the true bride.",
    "J871": "A fox calls the grapes that he cannot reach sour.",
    "K11": "A slow tortoise wins a race against a hare.",
    "K1021": "A bear fishes through the ice with his tail and freezes fast.",
    "K2011": "A wolf poses as the grandmother.",
    "L161": "A poor boy marries the princess.",
    "N511": "Treasure buried in the ground.",
    "S31": "A cruel stepmother.",
}
MOTIFS = [
    Motif("K", "Deceptions", heading=True),
    *(Motif(code, caption, code[0] if "." not in code else "") for code, caption in CAPTIONS.items()),
]
INDEX = MotifIndex(MOTIFS)

ICE = "The bear put his tail through a hole in the ice to fish."
_OPENING = "😀𠮷 It was a very long and bitter season that year."
WINTER = f"{_OPENING}\r\n\r\n{ICE} Then he went home, much the sadder for it."
MILLER = "The miller sifted barley for the abbot. The abbot paid him with a cracked bell and a goose."
TALES = [
    Tale("race", "The hare laughed at the tortoise, slept by the road, and lost the race.", accepted=["K11"]),
    Tale("race2", "A hare and a hedgehog ran a race along the road, and the hare lost.", accepted=["K11"]),
    Tale(
        "frog", "The princess threw the frog at the wall and it became a prince.", accepted=["D195", "L161"]
    ),
    Tale("frog2", "A frog fetched her golden ball. At night he was a prince again.", accepted=["D195"]),
    Tale("lion", "A slave drew a thorn from the paw of a lion, who later spared him.", accepted=["B381"]),
    Tale("witch", "Two children found a house of cake, and the witch caught them.", accepted=["G412", "S31"]),
    Tale(
        "wolf",
        "The girl walked far. The wolf lay in her grandmother's bed.",
        passages=[Passage(21, 59, ["K2011"])],
    ),
    Tale(
        "dragon", "The boy slew the dragon with his sword and wed the princess.", accepted=["B11.11", "L161"]
    ),
    Tale(
        "sleep",
        "She pricked her finger and slept for a hundred years.",
        accepted=["D1960"],
        rejected=["E422"],
    ),
    Tale("grapes", "The fox jumped for the grapes, failed, and said they were sour.", accepted=["J871"]),
    Tale("shoe", "Her stepmother hid her, but the slipper fitted her foot.", accepted=["H36", "S31"]),
    Tale("miller", MILLER, accepted=["N511"]),
]


def codes(ranking):
    return [each.code for each in ranking.suggestions]


def require_hub():
    if "HF_HUB_OFFLINE" in os.environ:
        pytest.skip("HF_HUB_OFFLINE forbids downloading the model")
