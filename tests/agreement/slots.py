"""The labels of an optimizer's slots, against the parameters that PyTorch gave it. None may be wrong."""

import json
import subprocess
import sys
from pathlib import Path

import peft
import torch
import transformers as hf

# Equal sizes, so that shapes settle nothing.
SMALL = dict(vocab_size=32, hidden_size=32, intermediate_size=32, num_hidden_layers=2, num_attention_heads=4,
             pad_token_id=0, bos_token_id=1, eos_token_id=2)
DECODER = SMALL | dict(num_key_value_heads=4, head_dim=8)


def models(folder):
    for name in "Llama", "Mistral", "Qwen2", "Qwen3", "Gemma2":
        yield name, getattr(hf, name + "ForCausalLM")(getattr(hf, name + "Config")(**DECODER))
    yield "Gemma3", hf.Gemma3ForCausalLM(hf.Gemma3TextConfig(**DECODER))
    yield "Phi3", hf.Phi3ForCausalLM(hf.Phi3Config(**SMALL))
    yield "GPT2", hf.GPT2LMHeadModel(hf.GPT2Config(vocab_size=32, n_embd=32, n_layer=2, n_head=4))
    bert = hf.BertConfig(**SMALL, max_position_embeddings=32, type_vocab_size=32)
    for head in ("Model", "ForSequenceClassification", "ForMaskedLM", "ForPreTraining",
                 "ForTokenClassification", "ForQuestionAnswering"):
        yield "Bert" + head, getattr(hf, "Bert" + head)(bert)
    base = hf.AutoModelForCausalLM.from_pretrained(folder / "Qwen3")
    yield "LoRA", peft.get_peft_model(base, peft.LoraConfig(r=32, target_modules="all-linear"))


def labels_and_names(program, groups, path):
    optimizer = torch.optim.AdamW([{"params": list(group.values())} for group in groups])
    optimizer.step()
    torch.save(optimizer.state_dict(), path)
    listed = json.loads(subprocess.check_output([program, "ls", path, "--json"]))["tensors"]
    labels = {tensor["name"]: tensor.get("label") for tensor in listed}
    names = [name.replace(".default", "") for group in groups for name in group]
    return [(labels[f"state/{index}/exp_avg"], f"state/{name}/exp_avg") for index, name in enumerate(names)]


def main(program, folder):
    passes = True
    for name, model in models(folder):
        model.save_pretrained(folder / name)
        trained = {key: value for key, value in model.named_parameters() if value.requires_grad}
        for parameter in trained.values():
            parameter.grad = torch.ones_like(parameter)
        # As Trainer groups them.
        by_decay = [{key: value for key, value in trained.items() if value.dim() == rank} for rank in (2, 1)]
        for groups in [trained], by_decay:
            pairs = labels_and_names(program, groups, folder / name / "optimizer.pt")
            wrong = [pair for pair in pairs if pair[0] not in (None, pair[1])]
            print(f"{name}: {sum(bool(label) for label, _ in pairs)} of {len(pairs)} named; wrong: {wrong}")
            passes &= not wrong
    sys.exit(0 if passes else 1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]).resolve())
