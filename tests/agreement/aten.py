"""PyTorch's own samples for its operators, exported as `.pt2`. An operator or argument may be refused."""

import re
import sys
import unittest
from pathlib import Path

import torch
from torch.utils import _pytree as pytree

from cases import Case, main
from modules import first_tensor, spread

SOURCES = Path(__file__).parents[2] / "readers/formats/exported/ops"
# Their results are random or undefined, or are a choice among equal values.
UNSETTLED = re.compile("empty|dropout|rrelu|fractional|argsort|scaled_dot")


class Sample(torch.nn.Module):
    def __init__(self, op, sample):
        super().__init__()
        self.call = lambda: op(sample.input, *sample.args, **sample.kwargs)

    def forward(self):
        return first_tensor(self.call()).clone()


class Samples(torch.nn.ModuleList):
    def forward(self, x):
        return [sample() for sample in self]


def write_cases(folder, is_wanted):
    # conda-forge lacks this package, of which the samples' module needs only a TestCase.
    sys.modules["expecttest"] = unittest
    from torch.testing._internal.common_methods_invocations import op_db

    named = set(re.findall(r'"(\w+)"', "".join(path.read_text() for path in SOURCES.glob("*.cpp"))))
    for op in op_db:
        is_ours = op.name in named or op.name.startswith("nn.functional.") and "loss" not in op.name
        if not is_ours or UNSETTLED.search(op.name) or not is_wanted(op.full_name):
            continue
        dtype = torch.float32 if torch.float32 in op.supported_dtypes("cpu") else torch.int64
        case = Case(folder, op.full_name)
        try:
            small = [sample for sample in op.sample_inputs("cpu", dtype)
                     if all(x.numel() < 5000 for x in pytree.tree_leaves((sample.input, sample.args))
                            if torch.is_tensor(x))]
            samples = Samples(Sample(op, sample) for sample in spread(small, 8))
            x = torch.zeros(1)
            torch.export.save(torch.export.export(samples, (x,)), case.folder / "model.pt2")
            flags = case.inputs({"x": x})
            for index, value in enumerate(samples(x)):
                case.expect("model.pt2", flags, str(index), value)
            case.save()
        except Exception as error:
            print("the framework cannot write", op.full_name, ascii(error)[:200])


if __name__ == "__main__":
    main(write_cases, {"all": 0})
