"""Activations of the user's."""

import json
import math
import pickle

import pytest

from neatwork import Network, evolve

CASES = [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]
XOR = {"inputs": 2, "outputs": 1, "seed": 1, "target": 3.9, "max_evaluations": 50_000}


def xor(net):
    return 4 - sum(abs(net.activate(x)[0] - y) for x, y in CASES)


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_a_champion_carries_its_activation(preset):
    champion = evolve(xor, preset=preset, activations={"bump": lambda z: 1 / (1 + z * z)}, **XOR).champion
    [table] = json.loads(champion.to_json())["neatwork-tables"]
    assert table["name"] == "bump" and table["values"][1024] == 1
    for copy in [Network.from_json(champion.to_json()), pickle.loads(pickle.dumps(champion))]:
        assert xor(copy) == xor(champion) >= 3.9
    assert "bump(" in champion.to_formula() and "bump" in champion._repr_svg_()


@pytest.mark.parametrize(
    ("activations", "kind", "words"),
    [
        ({"root": math.sqrt}, ValueError, '"root" failed at -64'),
        ({"none": lambda z: math.nan}, ValueError, '"none" gives NaN'),
        ({"text": str}, ValueError, '"text" failed'),
        (math.tanh, TypeError, "activations="),
        ({1: math.tanh}, TypeError, "activations="),
    ],
)
def test_a_bad_one_is_named(activations, kind, words):
    with pytest.raises(kind, match=words):
        evolve(xor, activations=activations, **XOR)
