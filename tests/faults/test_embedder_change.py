import shutil

import numpy as np
import onnx
from onnx import helper

from robotmem.config import load_settings
from robotmem.inference import catalog
from robotmem.inference.embedder import Embedder
from robotmem.store import vectors
from robotmem.store.files import store_path
from tests.faults.rig import RiggedDaemon
from tests.harness import wait_until
from tests.store.filling import ask

LINES = ["I keep my trombone in the attic", *(f"Sentence number {n}" for n in range(400))]


def mirrored_embedder(folder):
    """As good as the default and as wide, but each of its vectors points the opposite way."""
    shutil.copytree(catalog.locate(load_settings(), "embedder"), folder)
    model = onnx.load(folder / catalog.ONNX)
    output = model.graph.output[0]
    model.graph.node.append(helper.make_node("Neg", [output.name], ["mirrored"]))
    output.name = "mirrored"
    onnx.save(model, folder / catalog.ONNX)
    return str(folder)


def test_another_embedder_of_the_same_size_is_noticed_and_never_mixed_in(tmp_path):
    model = mirrored_embedder(tmp_path / "mirrored")
    with RiggedDaemon() as daemon:
        noor = daemon.person()
        noor.says(*LINES[:201])
        noor.says(*LINES[201:])
        noor.settled()
        daemon.stop()
        daemon.env["ROBOTMEM_EMBEDDER__MODEL"] = model
        daemon.start()
        wait_until(lambda: noor.status().indexed)
        with daemon.fault("indexing") as met:
            met()
            progress = noor.status()
            assert 0 < progress.indexed < progress.eligible
            assert "attic" in noor.search(query="trombone").memories[0].text
            daemon.kill()
            daemon.start()
            assert noor.status().indexed == progress.indexed
        assert "attic" in noor.indexed().search(query="brass instrument").memories[0].text
        stored = ask(
            store_path(daemon.data, noor.id), "SELECT text, embedding FROM memories JOIN vectors ON vectors.rowid = row"
        )
    embedder = Embedder(load_settings(embedder={"model": model}))
    assert len(stored) >= len(LINES)
    for text, codes in stored:
        assert np.array_equal(np.frombuffer(codes, np.int8), vectors.quantise(embedder.embed(text)))
