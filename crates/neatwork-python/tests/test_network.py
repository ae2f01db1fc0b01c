import array
import copy
import json
import math
import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnxruntime
import pandas as pd
import pytest

from neatwork import Evolution, Network, evolve

FIXTURES = Path(__file__).parent / "fixtures"


def network(memory=0.0):
    """tanh(a − 2b + 0.5), and if there is a `memory`, that much of its last output inside the tanh."""
    links = [{"from": 0, "weight": 1, "delayed": False}, {"from": 1, "weight": -2, "delayed": False}]
    links += [{"from": 2, "weight": memory, "delayed": True}] if memory else []
    node = {"id": 2, "activation": "tanh", "gain": 1, "bias": 0.5, "links": links}
    file = {"format": "neatwork-network", "version": 1, "inputs": 2, "outputs": [2], "nodes": [node]}
    return Network.from_json(json.dumps(file))


@pytest.mark.parametrize(
    "row",
    [
        [0, 1],
        (0.0, np.float32(1)),
        range(2),
        array.array("d", [0, 1]),
        np.array([False, True]),
        *(np.array([0, 1], dtype) for dtype in ["f2", "f4", "f8", ">f4", "u1", "i8"]),
        np.array([0.0, 9, 1])[::2],
        np.array([1, 0], "f4")[::-1],
        np.frombuffer(b"?" + np.array([0.0, 1]).tobytes(), offset=1),
        np.frombuffer(b"?" + np.array([0, 1], "f4").tobytes(), "f4", offset=1),
    ],
)
def test_any_sequence_or_array_is_a_row(row):
    assert network().activate(row) == pytest.approx([math.tanh(-1.5)])


@pytest.mark.parametrize(
    ("row", "kind", "words"),
    [
        ([1], ValueError, "takes 2 inputs but was given 1"),
        ([[0, 1]], ValueError, "activate_rows"),
        (np.zeros((2, 1)), ValueError, "activate_rows"),
        (1.0, ValueError, "row"),
        ([0, None], TypeError, "real numbers"),
        (["0", "1"], TypeError, "real numbers"),
        ({0, 1}, TypeError, "set"),
        (np.array([0, 1j]), TypeError, "complex"),
    ],
)
def test_a_wrong_row_is_named(row, kind, words):
    with pytest.raises(kind, match=words):
        network().activate(row)


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.ndarray.tolist])
def test_rows_are_steps_in_turn(form):
    rows = np.random.default_rng(1).normal(size=(20, 2)).astype("f4")
    expected = [0.0]
    for a, b in rows:
        expected.append(math.tanh(a - 2 * b + 0.5 + 0.7 * expected[-1]))
    outputs = network(0.7).activate_rows(form(rows))
    assert outputs.shape == (20, 1) and outputs[:, 0] == pytest.approx(expected[1:], abs=1e-5)
    assert network().activate_rows(form(rows[:0])).shape == (0, 1)
    with pytest.raises(ValueError, match="rows of 2"):
        network().activate_rows(form(rows.T))


def test_a_copy_keeps_the_memory_and_a_file_does_not(tmp_path):
    net = network(0.7)
    first = net.activate([1, 0])
    net.save(tmp_path / "net.json")
    copies = [copy.copy(net), copy.deepcopy(net)]
    stored = [pickle.loads(pickle.dumps(net)), Network.load(tmp_path / "net.json")]
    second = net.activate([1, 0])
    assert first != second and all(other == net != network() for other in copies + stored)
    assert [other.activate([1, 0]) for other in copies + stored] == [second, second, first, first]
    net.reset()
    assert net.activate([1, 0]) == first


def test_a_stored_pickle_opens():
    assert pickle.loads((FIXTURES / "network-v1.pickle").read_bytes()) == network(0.7)


def test_exports_and_the_picture(tmp_path):
    net = network()
    for name in ["a.ONNX", "a.rs", "a.c", "a.dot", "a.svg"]:
        net.export(tmp_path / name, name="pilot")
    session = onnxruntime.InferenceSession(tmp_path / "a.ONNX")
    (outputs,) = session.run(None, {session.get_inputs()[0].name: np.array([[0, 1]], "f4")})
    assert outputs[0] == pytest.approx([math.tanh(-1.5)])
    assert "pilot" in (tmp_path / "a.c").read_text() and "digraph" in (tmp_path / "a.dot").read_text()
    assert (tmp_path / "a.svg").read_bytes() == net._repr_svg_().encode()
    assert ElementTree.fromstring(net._repr_svg_()).tag.endswith("svg")
    with pytest.raises(ValueError, match=r"\.onnx"):
        net.export(tmp_path / "a.json")
    with pytest.raises(ValueError, match="name"):
        net.export(tmp_path / "a.c", name="1 2")


def test_the_formula_runs_as_python(tmp_path: Path) -> None:
    file = json.loads(network().to_json()) | {"input_names": ["lambda", "x')\nraise"], "output_names": ["größe"]}
    net = Network.from_json(json.dumps(file))
    values = {"tanh": math.tanh, "lambda_2": 0.25, "x_raise": 2.0}
    exec(net.to_formula(), values)  # noqa: S102
    assert [values["größe"]] == pytest.approx(net.activate([0.25, 2]))
    net.export(tmp_path / "a.txt")
    assert (tmp_path / "a.txt").read_bytes() == net.to_formula().encode()


def test_a_wrong_file_is_named(tmp_path):
    file = tmp_path / "net.json"
    with pytest.raises(FileNotFoundError, match=r"net\.json"):
        Network.load(file)
    file.write_text(network().to_json()[:50])
    for read in [Network.load, Network.from_neat_python]:
        with pytest.raises(ValueError, match=r"net\.json"):
            read(file)


def test_a_table_may_mix_floats_and_booleans():
    table = pd.DataFrame({"a": [0.5, 1.0], "b": [True, False]})
    expected = [math.tanh(-1), math.tanh(1.5)]
    assert network().activate_rows(table)[:, 0] == pytest.approx(expected)
    assert [network().activate(row)[0] for _, row in table.iterrows()] == pytest.approx(expected)
    for value in [pd.NA, "1"]:
        with pytest.raises(TypeError, match=f"real numbers.*{value}"):
            network().activate_rows(table.assign(b=[True, value]))


@pytest.mark.parametrize("workers", [1, 2])
def test_labels_that_name_the_inputs_are_read_by_name_in_training_and_after(workers):
    table = pd.DataFrame({"y": [0.0, 1.0], "b": [1.0, 0.0], "a": [0.0, 1.0]})
    plain = table[["a", "b"]].to_numpy()
    options = {"inputs": 2, "outputs": 1, "seed": 1, "max_evaluations": 100, "input_names": ["a", "b"]}

    def trained(rows):
        return evolve(lambda net: -abs(net.activate_rows(rows)[:, 0] - [0, 1]).sum(), workers=workers, **options)

    net = trained(table).champion
    assert net == trained(plain).champion
    assert net.activate(table.iloc[0]) == net.activate([0, 1]) != net.activate([1, 0])
    assert net.activate(pd.Series({"a": 0, "other": 1})) == net.activate(pd.Series([0, 1])) == net.activate([0, 1])
    with pytest.raises(ValueError, match='but not "a"'):
        net.activate_rows(table[["b", "y"]])
    generation = Evolution(**options, population=2).ask()
    assert np.array_equal(generation.activate(table), generation.activate(plain))
