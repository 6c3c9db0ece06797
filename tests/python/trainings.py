"""Tiny trainings under Hugging Face's Trainer and Lightning, which remember what their steps saw."""
import importlib
from pathlib import Path
from typing import Any

import lightning
import peft
import torch
import transformers

torch.set_num_threads(1)

# Each example is known by its first token.
TOKENS = torch.randint(0, 64, (64, 6), generator=torch.Generator().manual_seed(0))
TOKENS[:, 0] = torch.arange(64)
LAYER = "model.layers.0.self_attn.q_proj"


def language_model() -> Any:
    torch.manual_seed(0)
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(
        vocab_size=64, hidden_size=8, intermediate_size=16, num_hidden_layers=2, num_attention_heads=2,
        use_cache=False))


def with_lora(model: Any) -> Any:
    return peft.get_peft_model(model, peft.LoraConfig(task_type="CAUSAL_LM", r=2, init_lora_weights=False))


def trainer_of(model: Any, folder: Path, callbacks: list[Any], **settings: Any) -> Any:
    """It accumulates 4 batches of 2, and evaluates on batches of 3."""
    defaults = dict(max_steps=6, per_device_train_batch_size=2, gradient_accumulation_steps=4,
                    logging_steps=2, eval_strategy="steps", per_device_eval_batch_size=3, save_steps=3,
                    learning_rate=0.01, report_to="tensorboard", use_cpu=True, disable_tqdm=True)
    examples = [{"input_ids": row, "labels": row} for row in TOKENS]
    trainer = transformers.Trainer(model, transformers.TrainingArguments(str(folder), **defaults | settings),
                                   train_dataset=examples, eval_dataset=examples[:3], callbacks=callbacks)
    trainer.remove_callback(transformers.PrinterCallback)
    return trainer


def spoil(layer: Any, call: int) -> None:
    """Makes the layer put out NaN in that one of its calls in training, counted from 0."""
    calls = iter(range(10**6))

    def hook(module: Any, inputs: Any, output: Any) -> Any:
        return output * torch.nan if module.training and next(calls) == call else output

    layer.register_forward_hook(hook)


def logged(folder: Path, tag: str) -> dict[int, float]:
    """A curve, as TensorBoard reads it."""
    reader = importlib.import_module("tensorboard.backend.event_processing.event_accumulator")
    files = [reader.EventAccumulator(str(path)).Reload() for path in sorted(folder.rglob("*tfevents*"))]
    return {event.step: event.value for file in files for event in file.Scalars(tag)}


class Regression(lightning.LightningModule):
    """It logs the sum of its first layer's output in the first batch of each step."""

    def __init__(self) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.net = torch.nn.Sequential(torch.nn.Linear(6, 4), torch.nn.Tanh(), torch.nn.Linear(4, 1))
        self.probe = 0.0

    def training_step(self, batch: Any, index: int) -> Any:
        hidden = self.net[0](batch)
        if index % self.trainer.accumulate_grad_batches == 0:
            self.probe = hidden.sum().item()
        loss = (self.net[1:](hidden) - batch[:, :1]).square().mean()
        self.log_dict({"train/loss": loss, "probe": self.probe})
        return loss

    def validation_step(self, batch: Any, index: int) -> None:
        self.log("val/loss", (self.net(batch) - batch[:, :1]).square().mean(), sync_dist=True)

    def configure_optimizers(self) -> Any:
        return torch.optim.SGD(self.parameters(), 0.1)


class TwoOptimizers(Regression):
    def __init__(self) -> None:
        super().__init__()
        self.automatic_optimization = False

    def training_step(self, batch: Any, index: int) -> None:
        self.manual_backward(super().training_step(batch, index))
        for optimizer in self.optimizers():
            optimizer.step()
            optimizer.zero_grad()

    def configure_optimizers(self) -> Any:
        return [torch.optim.SGD(self.net[place].parameters(), 0.1) for place in (0, 2)]


def fit(module: Any, folder: Path, callbacks: list[Any], resume: Any = None, **settings: Any) -> None:
    """An epoch has 16 batches of 4, and accumulates 4 of them."""
    defaults = dict(max_epochs=2, accumulate_grad_batches=4, log_every_n_steps=2, accelerator="cpu",
                    enable_progress_bar=False, enable_model_summary=False)
    trainer = lightning.Trainer(default_root_dir=folder, callbacks=callbacks, **defaults | settings)
    loader = torch.utils.data.DataLoader
    trainer.fit(module, loader(TOKENS / 64, 4), loader(TOKENS[:6] / 64, 3), ckpt_path=resume)
