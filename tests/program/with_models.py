"""ResNet-50 and GPT-2 at full size with random weights, and their users' way to run them. A job prints its
answer, the seconds to open the model and run it once, and those of the best further pass."""

import os
import sys
import time
import warnings
from pathlib import Path

import numpy
import onnxruntime
import torch
import torchvision
import transformers


def write(folder):
    folder.mkdir()
    torch.manual_seed(0)
    picture = torch.randn(1, 3, 224, 224)
    numpy.save(folder / "picture.npy", picture.numpy())
    resnet = torchvision.models.resnet50()
    # Without fitted statistics, a random ResNet's activations grow with every block.
    for _ in range(30):
        resnet(picture)
    torch.onnx.export(resnet.eval(), (picture,), folder / "resnet50.onnx", dynamo=False,
                      output_names=["logits"])
    config = transformers.GPT2Config()
    transformers.GPT2LMHeadModel(config).save_pretrained(folder / "gpt2")
    numpy.save(folder / "tokens.npy", torch.randint(config.vocab_size, (1, 256)).numpy())
    return lambda: numpy.zeros(1)


def resnet50(folder):
    session = onnxruntime.InferenceSession(folder / "resnet50.onnx", providers=["CPUExecutionProvider"])
    feeds = {session.get_inputs()[0].name: numpy.load(folder / "picture.npy")}
    return lambda: session.run(None, feeds)[0]


def gpt2(folder):
    model = GPT2.from_pretrained(folder / "gpt2").eval()
    tokens = torch.from_numpy(numpy.load(folder / "tokens.npy"))
    return lambda: model.transformer(tokens, use_cache=False)[0].numpy()


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    os.environ["HF_HUB_OFFLINE"] = "1"
    warnings.simplefilter("ignore")
    # Asking for the class imports it, which is not to be timed.
    GPT2 = transformers.GPT2LMHeadModel
    with torch.no_grad():
        start = time.perf_counter()
        forward = {"write": write, "resnet50": resnet50, "gpt2": gpt2}[sys.argv[1]](Path(sys.argv[2]))
        magnitude = numpy.abs(forward()).mean()
        print(magnitude, time.perf_counter() - start, min(seconds_of(forward) for _ in range(3)))
