"""What a PyTorch user would run in place of `diff` and `density`. It prints the answer, and the seconds
of the work alone."""

import sys
import time

import numpy
import torch
from safetensors import safe_open

BATCH = 2048


def diff(path_a, path_b):
    """The largest relative change of a tensor. The other measures are taken too, as `diff` takes them."""
    start = time.perf_counter()
    measures = []
    with safe_open(path_a, "pt") as file_a, safe_open(path_b, "pt") as file_b:
        for name in file_a.keys():
            a = file_a.get_tensor(name).float().ravel()
            b = file_b.get_tensor(name).float().ravel()
            change = b - a
            size = a.norm()
            measures.append((float(change.norm() / size), change.abs().max(), a.dot(b) / size / b.norm()))
    return max(measure[0] for measure in measures), time.perf_counter() - start


def density(path, resolution):
    """How many points of a grid have a density above 50, for the original NeRF's 8 x 256 network.
    oneDNN's fused linear and ReLU is the fastest way that PyTorch has on a CPU."""
    weights = [torch.from_numpy(array) for array in numpy.load(path, allow_pickle=True)]
    kernels = [torch.ops.mkldnn._reorder_linear_weight(kernel.T.contiguous(), BATCH)
               for kernel in weights[0:16:2]]
    biases = weights[1:16:2]

    start = time.perf_counter()
    axis = torch.linspace(-1.2, 1.2, int(resolution))
    dense = 0
    for points in torch.cartesian_prod(axis, axis, axis).split(BATCH):
        waves = [wave(points * 2.0**octave) for octave in range(10) for wave in (torch.sin, torch.cos)]
        hidden = encoded = torch.cat([points, *waves], 1)
        for layer, (kernel, bias) in enumerate(zip(kernels, biases)):
            hidden = torch.ops.mkldnn._linear_pointwise(hidden, kernel, bias, "relu", [], "")
            if layer == 4:
                hidden = torch.cat([encoded, hidden], 1)
        dense += int((torch.addmm(weights[23], hidden, weights[22]) > 50).sum())
    return dense, time.perf_counter() - start


if __name__ == "__main__":
    with torch.inference_mode():
        print(*{"diff": diff, "density": density}[sys.argv[1]](*sys.argv[2:]))
