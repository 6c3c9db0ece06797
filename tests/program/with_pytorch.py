"""What a PyTorch user would run in place of `diff`, `drift`, `density` and `render`. It prints the answer,
and the seconds of the work alone."""

import itertools
import sys
import time
from pathlib import Path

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


def measures(path):
    """The largest kurtosis of a tensor. The norm, RMS, largest value and share of zeros are taken too."""
    start = time.perf_counter()
    found = []
    with safe_open(path, "pt") as file:
        for name in file.keys():
            values = file.get_tensor(name).float().ravel()
            count = len(values)
            norm = values.dot(values).sqrt()
            low, high = values.aminmax()
            zeros = 1 - values.count_nonzero() / count
            squares = values.sub_(values.mean()).square_()
            kurtosis = squares.dot(squares) * count / squares.sum() ** 2
            found.append((float(kurtosis), norm, norm / count**0.5, max(-low, high), zeros))
    return max(row[0] for row in found), time.perf_counter() - start


def encoded(vectors, octaves):
    waves = [wave(vectors * 2.0**octave) for octave in range(octaves) for wave in (torch.sin, torch.cos)]
    return torch.cat([vectors, *waves], 1)


class Nerf:
    """The original NeRF's 8 x 256 network. oneDNN's fused linear and ReLU is the fastest way that PyTorch has
    on a CPU."""

    def __init__(self, path):
        weights = [torch.from_numpy(array) for array in numpy.load(path, allow_pickle=True)]
        self.kernels = [torch.ops.mkldnn._reorder_linear_weight(kernel.T.contiguous(), BATCH)
                        for kernel in weights[0::2]]
        self.biases = weights[1::2]

    def layer(self, index, values, activation="relu"):
        kernel, bias = self.kernels[index], self.biases[index]
        return torch.ops.mkldnn._linear_pointwise(values, kernel, bias, activation, [], "")

    def trunk(self, points):
        hidden = position = encoded(points, 10)
        for index in range(8):
            hidden = self.layer(index, hidden)
            if index == 4:
                hidden = torch.cat([position, hidden], 1)
        return hidden

    def density(self, hidden):
        return self.layer(11, hidden)

    def colour(self, hidden, directions):
        view = torch.cat([self.layer(8, hidden, "none"), encoded(directions, 4)], 1)
        return self.layer(10, self.layer(9, view), "sigmoid")


def density(path, resolution):
    """How many points of a grid have a density above 50."""
    nerf = Nerf(path)
    start = time.perf_counter()
    axis = torch.linspace(-1.2, 1.2, int(resolution))
    batches = torch.cartesian_prod(axis, axis, axis).split(BATCH)
    dense = sum(int((nerf.density(nerf.trunk(points)) > 50).sum()) for points in batches)
    return dense, time.perf_counter() - start


def render(path, pose_path, side, focal, ours_path):
    """The PSNR of our picture against its own, which has 128 samples from 2 to 6 on every ray."""
    nerf = Nerf(path)
    pose = torch.from_numpy(numpy.loadtxt(pose_path)).float()
    start = time.perf_counter()
    offsets = (torch.arange(int(side)) + 0.5 - int(side) / 2) / float(focal)
    down, across = torch.cartesian_prod(offsets, offsets).T
    depths = torch.linspace(2, 6, 128)
    pixels = []
    for rays in (torch.stack([across, -down, -torch.ones_like(down)], 1) @ pose[:3,
                                                                                :3].T).split(BATCH // 128):
        lengths = rays.norm(dim=1, keepdim=True)
        hidden = nerf.trunk((pose[:3, 3] + rays[:, None] * depths[:, None]).reshape(-1, 3))
        colours = nerf.colour(hidden, (rays / lengths).repeat_interleave(128, 0)).view(-1, 128, 3)
        thickness = nerf.density(hidden).view(-1, 128) * lengths * 4 / 127
        weights = (1 - torch.exp(-thickness)) * torch.exp(thickness - thickness.cumsum(1))
        pixels.append((weights[..., None] * colours).sum(1) + 1 - weights.sum(1, keepdim=True))
    picture = torch.cat(pixels).clamp(0, 1)
    seconds = time.perf_counter() - start
    error = (picture - torch.from_numpy(numpy.load(ours_path)).view(-1, 3)).square().mean()
    return float(-10 * error.log10()), seconds


def write_nerfacto(folder):
    """A run of nerfacto's usual size, in the layout that PyTorch alone can evaluate, with random weights."""
    torch.manual_seed(1)
    field = {"aabb": torch.tensor([[-1.0] * 3, [1.0] * 3]), "max_res": torch.tensor(2048),
             "num_levels": torch.tensor(16), "log2_hashmap_size": torch.tensor(19),
             "mlp_base.model.0.hash_table": torch.randn(16 * 2**19, 2) * 8}
    for name, widths in ("mlp_base.model.1", [32, 64, 16]), ("mlp_head", [31, 64, 64, 3]):
        layers = torch.nn.ModuleList(map(torch.nn.Linear, widths, widths[1:]))
        field |= layers.state_dict(prefix=f"{name}.layers.")
    models = Path(folder, "nerfstudio_models")
    models.mkdir(parents=True)
    torch.save({"pipeline": {f"_model.field.{name}": value for name, value in field.items()}},
               models / "step-000000001.ckpt")
    Path(folder, "config.yml").write_text("pipeline:\n  model:\n    average_init_density: 1.0\n")
    return 0, 0


def hash_grid(folder, resolution):
    """The mean density of that run on a grid over its box, which the contraction leaves as it is."""
    state = torch.load(next(Path(folder).glob("*/*.ckpt")))["pipeline"]
    table, *layers = (value for name, value in state.items() if ".mlp_base." in name)
    start = time.perf_counter()
    scales = torch.floor(16 * (128 ** (1 / 15)) ** torch.arange(16.0))[:, None]
    primes, firsts = torch.tensor([1, 2654435761, 805459861]), torch.arange(16) * 2**19
    axis = torch.linspace(-1, 1, int(resolution))
    total = 0.0
    for points in torch.cartesian_prod(axis, axis, axis).split(BATCH):
        places = ((points + 2) / 4)[:, None] * scales
        cells = places.floor()
        terms = [((cells.long() + far) * primes).unbind(2) for far in (0, 1)]
        shares = [(1 - places + cells).unbind(2), (places - cells).unbind(2)]
        features = 0
        for x, y, z in itertools.product((0, 1), repeat=3):
            rows = ((terms[x][0] ^ terms[y][1] ^ terms[z][2]) & 2**19 - 1) + firsts
            features += table[rows] * (shares[x][0] * shares[y][1] * shares[z][2])[..., None]
        hidden = torch.addmm(layers[1], features.flatten(1), layers[0].T).relu_()
        total += float(torch.addmv(layers[3][:1], hidden, layers[2][0]).exp_().sum())
    return total / int(resolution) ** 3, time.perf_counter() - start


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (diff, measures, density, render, write_nerfacto, hash_grid)}
    with torch.inference_mode():
        print(*jobs[sys.argv[1]](*sys.argv[2:]))
