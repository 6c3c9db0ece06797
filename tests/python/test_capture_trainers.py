"""The capture module under Hugging Face's Trainer and Lightning, if they are installed."""
import importlib
import os
import unittest
from typing import Any
from unittest import mock

import numpy as np

from capture_case import CaptureCase, capture, needs

needs_trainers = needs("transformers", "peft", "accelerate", "lightning", "tensorboard")


class TrainingCase(CaptureCase):
    def setUp(self) -> None:
        super().setUp()
        self.trainings: Any = importlib.import_module("trainings")


@needs_trainers
class TrainerTest(TrainingCase):
    def lora(self) -> Any:
        return self.trainings.with_lora(self.trainings.language_model())

    def test_hooks_set_before_lora_count_updates_and_see_the_adapter(self) -> None:
        trainings, layer = self.trainings, self.trainings.LAYER
        base = trainings.language_model()
        capture.TorchHooks(base, self.logdir, [layer], every=2)
        model = trainings.with_lora(base)
        outputs: list[Any] = []
        base.get_submodule(layer).register_forward_hook(lambda *call: outputs.append(call[2].detach()))
        trainings.trainer_of(model, self.logdir, [], eval_strategy="no").train()
        self.assertEqual(self.steps(layer), [0, 2, 4])
        np.testing.assert_array_equal(self.saved(layer, 4), outputs[16])

    def test_hooks_on_the_model_inside_the_wrapper(self) -> None:
        model = self.lora()
        capture.TorchHooks(model.get_base_model(), self.logdir, ["lm_head"], every=1)
        self.trainings.trainer_of(model, self.logdir, [], gradient_checkpointing=True).train()
        self.assertEqual(self.steps("lm_head"), list(range(6)))

    def test_a_capture_gives_the_loss_that_is_logged_at_its_step(self) -> None:
        torch = importlib.import_module("torch")
        callback = capture.trainer_callback(["*.embed_tokens", "lm_head"], every=2)
        model = self.lora()
        self.trainings.trainer_of(model, self.logdir, [callback], gradient_accumulation_steps=1,
                                  logging_steps=1).train()
        self.assertEqual(self.steps("lm_head"), [1, 2, 4, 6])
        curve = self.trainings.logged(self.logdir, "train/loss")
        for step in self.steps("lm_head"):
            embedded = torch.from_numpy(self.saved("model.embed_tokens", step))
            tokens = torch.cdist(embedded, model.get_input_embeddings().weight).argmin(-1)
            logits = torch.from_numpy(self.saved("lm_head", step))
            loss = torch.nn.functional.cross_entropy(logits[:, :-1].transpose(1, 2), tokens[:, 1:])
            self.assertAlmostEqual(loss.item(), curve[step], places=3)

    def test_a_resumed_training_saves_what_an_unbroken_one_does(self) -> None:
        for name, resume in [("whole", None), ("resumed", str(self.logdir / "whole" / "checkpoint-3"))]:
            callback = capture.trainer_callback("*.mlp", every=2)
            self.trainings.trainer_of(self.lora(), self.logdir / name, [callback],
                                      gradient_checkpointing=True).train(resume)
        self.assertEqual(self.steps("whole/model.layers.1.mlp"), [1, 2, 4, 6])
        self.assertEqual(self.steps("resumed/model.layers.1.mlp"), [4, 6])
        whole, resumed = (self.saved(f"{name}/model.layers.1.mlp", 6) for name in ["whole", "resumed"])
        self.assertEqual(whole.shape, (2, 6, 8))
        np.testing.assert_allclose(resumed, whole, atol=1e-7)

    def test_the_batch_that_failed_is_kept(self) -> None:
        model = self.lora()
        self.trainings.spoil(model.get_base_model().model.layers[1].mlp.up_proj, call=9)
        callback = capture.trainer_callback(["*.mlp", "lm_head"], catch_nan=True)
        self.trainings.trainer_of(model, self.logdir, [callback], max_steps=3).train()
        self.assertEqual(self.steps("model.layers.0.mlp"), [1])
        for layer in ["model.layers.1.mlp", "lm_head"]:
            self.assertEqual(self.steps(layer), [1, 3])
            self.assertTrue(np.isnan(self.saved(layer, 3)).all())

    def test_other_ranks_save_nothing(self) -> None:
        trainer = self.trainings.trainer_of(self.lora(), self.logdir, [capture.trainer_callback("lm_head")],
                                            max_steps=1)
        with mock.patch.object(trainer, "is_world_process_zero", return_value=False):
            trainer.train()
        self.assertEqual(self.steps("lm_head"), [])

    def test_a_wrong_name_stops_the_training(self) -> None:
        trainer = self.trainings.trainer_of(self.lora(), self.logdir, [capture.trainer_callback("q_proj")])
        with self.assertRaisesRegex(ValueError, f"nearest are .'{self.trainings.LAYER}'"):
            trainer.train()


@needs_trainers
class LightningTest(TrainingCase):
    def assert_agrees_with_curve(self, version: int, steps: list[int]) -> None:
        folder = f"lightning_logs/version_{version}"
        self.assertEqual(self.steps(f"{folder}/net.0"), steps)
        curve = self.trainings.logged(self.logdir / folder, "probe")
        self.assertEqual(list(curve), steps[1:])
        for step, value in curve.items():
            self.assertAlmostEqual(self.saved(f"{folder}/net.0", step).sum(), value, places=5)

    def test_steps_are_those_of_the_curves_also_after_resuming(self) -> None:
        callback = capture.lightning_callback("net.?", every=2)
        self.trainings.fit(self.trainings.Regression(), self.logdir, [callback])
        self.assert_agrees_with_curve(0, [0, 1, 3, 5, 7])
        self.trainings.fit(self.trainings.Regression(), self.logdir, [callback], max_epochs=3,
                           resume=next(self.logdir.rglob("*.ckpt")))
        self.assert_agrees_with_curve(1, [8, 9, 11])

    def test_two_optimizers_make_one_step(self) -> None:
        self.trainings.fit(self.trainings.TwoOptimizers(), self.logdir,
                           [capture.lightning_callback("net.0", every=8)], accumulate_grad_batches=1,
                           log_every_n_steps=8)
        self.assert_agrees_with_curve(0, [0, 7, 15, 23, 31])

    def test_of_two_spawned_processes_the_first_saves(self) -> None:
        with mock.patch.dict(os.environ, MASTER_ADDR="127.0.0.1", GLOO_SOCKET_IFNAME="lo"):
            self.trainings.fit(self.trainings.Regression(), self.logdir,
                               [capture.lightning_callback("net.0", every=2)], devices=2,
                               strategy="ddp_spawn")
        self.assert_agrees_with_curve(0, [0, 1, 3])

    @needs("pytorch_lightning")
    def test_it_suits_the_package_under_its_other_name(self) -> None:
        other: Any = importlib.import_module("pytorch_lightning")
        names = ["training_step", "configure_optimizers"]
        module = type("Other", (other.LightningModule,),
                      {name: getattr(self.trainings.Regression, name) for name in names})()
        module.net = self.trainings.Regression().net
        with mock.patch.object(self.trainings, "lightning", other):
            self.trainings.fit(module, self.logdir, [capture.lightning_callback("net.0", every=2)])
        self.assert_agrees_with_curve(0, [0, 1, 3, 5, 7])


if __name__ == "__main__":
    unittest.main()
