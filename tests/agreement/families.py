"""Each Hugging Face family against transformers, with the settings that published models have, and LoRA
adapters against PEFT. Every module of the last block is compared, and all that lie outside the blocks."""

import json
import re

import peft
import torch
import transformers
from transformers import AutoModel

from cases import Case, main
from modules import module_values, randomised

SMALL = dict(vocab_size=50, hidden_size=32, intermediate_size=24, num_hidden_layers=3, num_attention_heads=4,
             pad_token_id=0, bos_token_id=1, eos_token_id=2)
DECODER = SMALL | dict(num_key_value_heads=2, head_dim=12, max_position_embeddings=64)
PHI = SMALL | dict(num_key_value_heads=2, max_position_embeddings=64)
GPT2 = dict(vocab_size=50, n_embd=32, n_layer=3, n_head=4, n_positions=32)
VIT = dict(hidden_size=32, intermediate_size=24, num_hidden_layers=3, num_attention_heads=4, image_size=12,
           patch_size=4)
SHORT = dict(original_max_position_embeddings=16)


def rope(kind, **settings):
    return {"rope_scaling": {"rope_type": kind, **settings}, "rope_theta": 500.0}


def longrope(pairs, original):
    factors = {"short_factor": [1 + pair / 7 for pair in range(pairs)],
               "long_factor": [2.0 + pair for pair in range(pairs)]}
    return {"rope_scaling": {"type": "longrope", **factors}, "original_max_position_embeddings": original}


# By name: the model_type, the head, and config.json as transformers 4 has it.
MODELS = {
    "gpt2": ("gpt2", "CausalLM", GPT2),
    "gpt2-scaled": ("gpt2", "", GPT2 | dict(scale_attn_by_inverse_layer_idx=True, n_inner=20)),
    "gpt2-untied": ("gpt2", "CausalLM", GPT2 | dict(tie_word_embeddings=False, scale_attn_weights=False,
                                                    activation_function="quick_gelu")),
    "gpt2-score": ("gpt2", "SequenceClassification", GPT2 | dict(pad_token_id=0)),
    "gpt2-tokens": ("gpt2", "TokenClassification", GPT2),
    "llama": ("llama", "CausalLM", SMALL),
    "llama-bare": ("llama", "", DECODER | dict(attention_bias=True, mlp_bias=True)),
    "llama-3": ("llama", "CausalLM", DECODER | dict(tie_word_embeddings=True)
                | rope("llama3", factor=8.0, low_freq_factor=1.0, high_freq_factor=4.0, **SHORT)),
    "llama-linear": ("llama", "SequenceClassification", DECODER | rope("linear", factor=2.0)),
    "llama-dynamic": ("llama", "QuestionAnswering",
                      DECODER | rope("dynamic", factor=2.0) | dict(max_position_embeddings=8)),
    "mistral": ("mistral", "CausalLM", DECODER | dict(sliding_window=5)),
    "mistral-full": ("mistral", "TokenClassification", DECODER | dict(sliding_window=None)),
    "qwen2": ("qwen2", "CausalLM", PHI | dict(sliding_window=5, tie_word_embeddings=True)),
    "qwen2-sliding": ("qwen2", "CausalLM",
                      PHI | dict(sliding_window=5, use_sliding_window=True, max_window_layers=1)),
    "qwen2-yarn": ("qwen2", "CausalLM", PHI | rope("yarn", factor=4.0, **SHORT)),
    "qwen3": ("qwen3", "CausalLM", DECODER),
    "qwen3-yarn": ("qwen3", "", DECODER | rope("yarn", factor=4.0, beta_fast=2, beta_slow=0.1, mscale=1.0,
                                               mscale_all_dim=0.7, **SHORT)),
    "phi3": ("phi3", "CausalLM", PHI | dict(sliding_window=5)),
    "phi3-short": ("phi3", "CausalLM", PHI | longrope(4, 32)),
    "phi3-long": ("phi3", "CausalLM", PHI | longrope(3, 16) | dict(partial_rotary_factor=0.75)),
    "gemma": ("gemma", "CausalLM", DECODER | dict(hidden_act="gelu_pytorch_tanh")),
    "gemma2": ("gemma2", "CausalLM", DECODER | dict(sliding_window=5, query_pre_attn_scalar=7,
                                                    attn_logit_softcapping=2.0)),
    "gemma2-score": ("gemma2", "SequenceClassification", DECODER | dict(attn_logit_softcapping=None)),
    "gemma3": ("gemma3_text", "CausalLM", DECODER | rope("linear", factor=8.0)
               | dict(sliding_window=5, sliding_window_pattern=2, rope_local_base_freq=50.0)),
    "gemma3-both-ways": ("gemma3_text", "", DECODER | dict(sliding_window=8, sliding_window_pattern=2,
                                                           use_bidirectional_attention=True)),
    "bert": ("bert", "MaskedLM", SMALL),
    "bert-bare": ("bert", "", SMALL | dict(hidden_act="relu")),
    "bert-pretraining": ("bert", "PreTraining", SMALL | dict(tie_word_embeddings=False)),
    "bert-decoder": ("bert", "CausalLM", SMALL | dict(is_decoder=True)),
    "bert-text": ("bert", "SequenceClassification", SMALL),
    "bert-tokens": ("bert", "TokenClassification", SMALL),
    "bert-answers": ("bert", "QuestionAnswering", SMALL),
    "vit": ("vit", "ImageClassification", VIT),
    "vit-bare": ("vit", "", VIT | dict(qkv_bias=False, num_channels=1)),
}

# By name: the base among MODELS, and the LoraConfig.
ADAPTERS = {
    "lora": ("llama", dict(task_type="CAUSAL_LM")),
    "lora-patterns": ("qwen3", dict(target_modules="all-linear", use_rslora=True,
                                    rank_pattern={"up_proj": 2, r"layers\.1\..*q_proj": 5},
                                    alpha_pattern={"v_proj": 3, "^model.layers.2.mlp.down_proj": 40})),
    "lora-saved": ("mistral", dict(modules_to_save=["embed_tokens", "lm_head", "input_layernorm"])),
    "lora-saved-tied": ("llama-3", dict(modules_to_save=["embed_tokens"])),
    "lora-embedding": ("gemma2", dict(target_modules=["embed_tokens", "o_proj"])),
    "lora-head": ("qwen2", dict(target_modules=["lm_head", "k_proj"], bias="all")),
    "lora-conv1d": ("gpt2", dict(target_modules=["c_attn", "c_proj"], fan_in_fan_out=True)),
    "lora-fused": ("phi3", dict(target_modules=["qkv_proj", "gate_up_proj"], layers_to_transform=[0, 2])),
    "lora-classifier": ("bert-text", dict(task_type="SEQ_CLS", lora_bias=True)),
    "lora-vit": ("vit", dict(target_modules="all-linear", modules_to_save=["classifier"])),
}


def saved_model(folder, model_type, head, settings, is_old):
    """An old one has the config.json that was given, and is in shards of bfloat16."""
    auto = getattr(transformers, f"AutoModelFor{head}") if head else AutoModel
    config = transformers.AutoConfig.for_model(model_type, **json.loads(json.dumps(settings)))
    model = randomised(auto.from_config(config))
    if is_old:
        model.bfloat16().save_pretrained(folder, max_shard_size="20KB")
        named = {"model_type": model_type, "architectures": [type(model).__name__]}
        (folder / "config.json").write_text(json.dumps(settings | named))
    else:
        model.save_pretrained(folder)
    return auto.from_pretrained(folder, dtype=torch.float32, attn_implementation="eager").eval()


def expect_modules(case, model, config):
    is_vit = config.model_type == "vit"
    x = torch.randn(2, config.num_channels, 12, 12) if is_vit else torch.randint(3, 50, (2, 21))
    result, values = module_values(model, **{"pixel_values" if is_vit else "input_ids": x},
                                   output_attentions=True)
    flags = case.inputs({"x": x})
    for path, value in values.items():
        # PEFT's wrappers are not modules of the model, and Gemma 3 calls its rotary embedding twice.
        if not re.search(r"\.[01]\.|^base_model(\.model)?$|modules_to_save|rotary_emb", path):
            case.expect("model", flags, path, value)
    attention = [path for path in values if re.search(r"\.\d\.(attn|self_attn|attention\.self)$", path)
                 or is_vit and re.search(r"\.\d\.attention$", path)]
    for path, probabilities in zip(attention, result.attentions, strict=True):
        case.expect("model", flags, path + ":attention_probs", probabilities)
    case.save()


def write_cases(folder, is_wanted):
    for name, description in MODELS.items():
        for suffix in ("", "-old"):
            if is_wanted(name + suffix):
                torch.manual_seed(0)
                case = Case(folder, name + suffix)
                model = saved_model(case.folder / "model", *description, is_old=bool(suffix))
                expect_modules(case, model, model.config)
    for name, (base, settings) in ADAPTERS.items():
        if is_wanted(name):
            torch.manual_seed(0)
            case = Case(folder, name)
            model = saved_model(case.folder / "base", *MODELS[base], is_old=False)
            adapted = peft.get_peft_model(model, peft.LoraConfig(r=4, lora_alpha=6, **settings)).eval()
            for parameter in adapted.parameters():
                parameter.add_(torch.randn_like(parameter) * 0.1 * parameter.requires_grad)
            adapted.save_pretrained(case.folder / "model")
            expect_modules(case, adapted, model.config)


if __name__ == "__main__":
    main(write_cases, {"all": 1})
