"""What the PyTorch suites share."""

import torch

torch.set_num_threads(1)
torch.set_grad_enabled(False)


def randomised(model):
    """A fresh model's biases, norms and heads are 0 or 1, which would hide a fault in using them."""
    for name, tensor in model.state_dict().items():
        if name.endswith("running_var"):
            tensor.uniform_(0.5, 1.5)
        elif tensor.is_floating_point() and tensor.dim() < 2:
            tensor.add_(torch.randn_like(tensor) * 0.2)
        elif tensor.is_floating_point():
            tensor.normal_(std=1.2 * tensor[0].numel() ** -0.5)
    return model.eval()


def first_tensor(value):
    while value is not None and not torch.is_tensor(value):
        value = next(iter(value.values() if isinstance(value, dict) else value), None)
    return value


def module_values(model, *inputs, **keywords):
    """The model's result, and by path what each module returned in its last call."""
    values = {}

    def keep(path, value):
        if first_tensor(value) is not None:
            values[path] = first_tensor(value).clone().numpy()

    hooks = [module.register_forward_hook(lambda _, __, value, path=path: keep(path, value))
             for path, module in model.named_modules() if path]
    result = model(*inputs, **keywords)
    for hook in hooks:
        hook.remove()
    return result, values


def spread(names, count):
    """About that many, with the last."""
    return list(names)[::-max(1, len(names) // count)][::-1]
