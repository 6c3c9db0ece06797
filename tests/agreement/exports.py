"""Small models of real architectures, by each of PyTorch's exporters. ONNX Runtime gives the values of an
ONNX model, and PyTorch those of a `.pt2`. Dynamic exports are run on other sizes than their example's."""

import functools

import onnx
import onnxruntime
import torch
import transformers
from onnxruntime import quantization
from torch import nn
from torchvision import models

from cases import Case, main
from modules import first_tensor, module_values, randomised, spread


class FirstOutput(nn.Module):
    def __init__(self, net):
        super().__init__()
        self.net = net

    def forward(self, x):
        # Without a mask, a decoder calls an operator that the older ONNX exporter lacks.
        is_decoder = isinstance(self.net, transformers.GenerationMixin)
        return first_tensor(self.net(x, attention_mask=torch.ones_like(x)) if is_decoder else self.net(x))


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.down = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1, padding_mode="reflect"),
                                  nn.InstanceNorm2d(8, affine=True), nn.LeakyReLU(0.1))
        self.middle = nn.Sequential(nn.MaxPool2d(2), nn.Conv2d(8, 16, 3, padding=2, dilation=2),
                                    nn.GroupNorm(4, 16), nn.SiLU(), nn.AvgPool2d(2))
        self.up = nn.Sequential(nn.ConvTranspose2d(16, 8, 3, 2, 1, 1), nn.PReLU(8),
                                nn.Upsample(scale_factor=2, mode="bilinear", align_corners=True))
        self.head = nn.Sequential(nn.Conv2d(16, 8, 1), nn.PixelShuffle(2), nn.Upsample(scale_factor=2))

    def forward(self, x):
        x = self.down(x)
        return self.head(torch.cat([x, self.up(self.middle(x))], 1))


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(50, 8)
        self.lstm = nn.LSTM(8, 6, 2, batch_first=True, bidirectional=True)
        self.gru = nn.GRU(12, 5, batch_first=True)
        self.head = nn.Sequential(nn.Linear(5, 4), nn.LogSoftmax(-1))

    def forward(self, x):
        return self.head(self.gru(self.lstm(self.embed(x))[0])[0])


def text_model(auto, model_type, **settings):
    config = transformers.AutoConfig.for_model(model_type, vocab_size=50, use_cache=False, **settings)
    # With dynamic sizes, run_decompositions() fails on GPT-2's other attention.
    return auto.from_config(config, attn_implementation="eager" if model_type == "gpt2" else None)


def architectures():
    """By name: what makes the model, and the shape of its input. Two axes are token ids."""
    partial, picture, ids = functools.partial, (2, 3, 32, 32), (2, 7)
    v3 = partial(models.mobilenetv3.InvertedResidualConfig, dilation=1, width_mult=1)
    efficient, block = models.efficientnet, models.convnext.CNBlockConfig
    small = dict(hidden_size=16, intermediate_size=24, num_hidden_layers=2, num_attention_heads=4)
    causal = partial(text_model, transformers.AutoModelForCausalLM)
    whisper = transformers.WhisperConfig(d_model=16, encoder_layers=1, encoder_attention_heads=2,
                                         encoder_ffn_dim=24, num_mel_bins=8, max_source_positions=10)
    return {
        "resnet": (partial(models.ResNet, models.resnet.BasicBlock, [1, 1, 1, 1], 10), (2, 3, 64, 64)),
        "mobilenet2": (partial(models.MobileNetV2, 10, 0.25, [[1, 16, 1, 1], [6, 24, 2, 2]]), picture),
        "mobilenet3": (partial(models.MobileNetV3, [v3(16, 3, 16, 16, True, "RE", 1),
                                                    v3(16, 5, 48, 24, True, "HS", 2)], 32, 10), picture),
        "efficientnet": (partial(efficient.EfficientNet, [efficient.FusedMBConvConfig(2, 3, 1, 8, 8, 1),
                                                          efficient.MBConvConfig(4, 5, 2, 8, 16, 2)], 0.2),
                         picture),
        "convnext": (partial(models.ConvNeXt, [block(8, 16, 1), block(16, None, 1)], 0.1), picture),
        "vit": (partial(models.VisionTransformer, 32, 8, 2, 2, 16, 24), picture),
        "swin": (partial(models.SwinTransformer, [2, 2], 8, [2, 1], [2, 2], [3, 3]), picture),
        "densenet": (partial(models.DenseNet, 4, (2, 2), 8), picture),
        "unet": (UNet, picture),
        "lstm": (Tagger, ids),
        "gpt2": (partial(causal, "gpt2", n_embd=16, n_layer=2, n_head=2), ids),
        "llama": (partial(causal, "llama", num_key_value_heads=2, **small), ids),
        "bert": (partial(text_model, transformers.AutoModelForMaskedLM, "bert", **small), ids),
        "t5": (partial(text_model, transformers.AutoModelForTextEncoding, "t5", d_model=16, d_kv=4, d_ff=24,
                       num_layers=2, num_heads=2), ids),
        "whisper": (partial(transformers.models.whisper.modeling_whisper.WhisperEncoder, whisper),
                    (2, 8, 20)),
    }


def sample(shape):
    return torch.randint(3, 50, shape) if len(shape) == 2 else torch.randn(shape)


def expect_onnx(case, x, share=1e-4):
    """Each value is asked of a copy that has it as an output."""
    model = onnx.load(case.folder / "model.onnx")
    layers = spread([node.output[0] for node in model.graph.node
                     if node.op_type not in ("Constant", "Loop") and "Sequence" not in node.op_type], 12)
    del model.graph.output[:]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in layers)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    values = onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, {"x": x.numpy()})
    flags = case.inputs({"x": x})
    for layer, value in zip(layers, values):
        loose = {"atol": share * float(abs(value.astype(float)).max())} if share > 1e-4 else {}
        case.expect("model.onnx", flags, layer, value, **loose)


def write_onnx(case, model, x, other, axes, dynamo):
    sizes = {"dynamic_shapes": (axes,)} if dynamo else {"dynamic_axes": {"x": {a: f"n{a}" for a in axes}}}
    torch.onnx.export(model, (x,), case.folder / "model.onnx", input_names=["x"], dynamo=dynamo,
                      verbose=False, **sizes)
    expect_onnx(case, other)


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, x):
        self.batches = [{"x": x.numpy()}]

    def get_next(self):
        return self.batches.pop() if self.batches else None


def write_quantized(case, model, x, other, axes, form):
    """A value that rounds to the other step moves the later ones, so these may be off by 3%."""
    plain, path = case.folder / "plain.onnx", case.folder / "model.onnx"
    torch.onnx.export(model, (x,), plain, input_names=["x"], dynamo=False)
    if form is None:
        quantization.quantize_dynamic(plain, path, weight_type=quantization.QuantType.QUInt8)
    else:
        quantization.quantize_static(plain, path, Calibration(x), form, per_channel=True, reduce_range=True,
                                     activation_type=quantization.QuantType.QUInt8)
    expect_onnx(case, x, 0.03)


def write_program(case, model, x, other, axes, decomposes):
    program = torch.export.export(model, (x,), dynamic_shapes=(axes,))
    torch.export.save(program.run_decompositions() if decomposes else program, case.folder / "model.pt2")
    result, values = module_values(model, other)
    flags = case.inputs({"x": other})
    # The file does not say which of several tensors a module returns, or that it passes its input on.
    leaves = [path for path in values if list(model.get_submodule(path).parameters(recurse=False))
              and not isinstance(model.get_submodule(path), (nn.MultiheadAttention, nn.RNNBase))]
    for path in spread(leaves, 10):
        case.expect("model.pt2", flags, path, values[path])
    case.expect("model.pt2", flags, "net", result)


def write_cases(folder, is_wanted):
    torch.backends.mha.set_fastpath_enabled(False)
    partial = functools.partial
    writers = {"script": partial(write_onnx, dynamo=False), "dynamo": partial(write_onnx, dynamo=True),
               "pt2": partial(write_program, decomposes=False),
               "core": partial(write_program, decomposes=True)}
    quantizers = {"int8": None, "qdq": quantization.QuantFormat.QDQ,
                  "qlinear": quantization.QuantFormat.QOperator}
    for name, (make, shape) in architectures().items():
        forms = dict(writers)
        if name in ("resnet", "mobilenet3", "unet", "vit", "bert", "gpt2"):
            forms |= {key: partial(write_quantized, form=form) for key, form in quantizers.items()}
        larger = {} if name == "lstm" else {0: 3} | ({1: 9} if len(shape) == 2 else {})
        larger |= {2: 72, 3: 80} if name in ("resnet", "convnext", "unet") else {}
        for form, write in forms.items():
            if not is_wanted(f"{name}-{form}"):
                continue
            torch.manual_seed(0)
            case = Case(folder, f"{name}-{form}")
            other = sample([larger.get(axis, size) for axis, size in enumerate(shape)])
            axes = dict.fromkeys(larger, torch.export.Dim.AUTO)
            try:
                write(case, randomised(FirstOutput(make())), sample(shape), other, axes)
                case.save()
            except Exception as error:
                print("the framework cannot write", case.folder.name, ascii(error)[:200])


if __name__ == "__main__":
    main(write_cases, {"all": 1})
