"""Tokenizers of each kind, trained on the manual, against the tokenizers library on random Unicode text."""

import io
import json
import random
import shutil
from pathlib import Path

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import AddedToken, Regex, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from cases import Case, main

ROOT = Path(__file__).parents[2]
SPECIAL = ["<unk>", "<s>", "</s>"]
WORDS = """It's THEY'LL we'Re don’t 2024 3.14159 1234567 x²+½ ٣٤ Ⅷ naïve Straße İstanbul ΟΔΟΣ ǅ
    ﬁn ｆｕｌｌ ㍿ e\u0301 Å
    Привет 你好世界 こんにちは ｶﾞ 한국어 \u1112\u1161\u11ab مرحبا שָׁלוֹם नमस्ते ภาษาไทย
    👍🏽 👨‍👩‍👧 🇩🇪 𝒜𝐁 𠀀 🫠 \ufffd \ue000 ▁ Ġ ##ing
    <s> </s> <mask> <tool> a<tool>b <0x41> snake_case f(x)={1,2}; $5+€6 … — «» ¿ http://a.b/c?d""".split()
GAPS = [" "] * 12 + ["", "", "  ", "    ", "\n", "\n\n", " \n ", "\r\n", "\t",
                     *"\x01\x0b\x0c\x1c\x7f\x85\xa0\xad",
                     *"\u180e\u2003\u200b\u2028\u202f\u3000\ufeff"]
LLAMA3 = (r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|"
          r"\s*[\r\n]+|\s+(?!\S)|\s+")
CASED = (r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+|"
         r"[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*|\p{N}|"
         r" ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+")


def random_text(generator, words):
    def word():
        return generator.choice([generator.choice(words), generator.choice(WORDS)])

    return "".join(generator.choice(GAPS) + word() for _ in range(40))[generator.randrange(2):]


def kinds():
    """By name: the model, the normalizer and the pre-tokenizer."""
    def bytes_after(pattern):
        return pre_tokenizers.Sequence([pre_tokenizers.Split(Regex(pattern), "isolated"),
                                        pre_tokenizers.ByteLevel(False, use_regex=False)])

    def fallback():
        return models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True)

    marks = normalizers.Replace(" ", "▁")
    saved = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(["a b"]), model_writer=saved,
                                             model_type="char", minloglevel=2)
    compiled = normalizers.Precompiled(
        ModelProto.FromString(saved.getvalue()).normalizer_spec.precompiled_charsmap)
    return {
        "gpt2": (models.BPE(), None, pre_tokenizers.ByteLevel(False)),
        "roberta": (models.BPE(), None, pre_tokenizers.ByteLevel(True)),
        "llama3": (models.BPE(ignore_merges=True), None, bytes_after(LLAMA3)),
        "qwen": (models.BPE(), normalizers.NFC(), bytes_after(LLAMA3.replace("{1,3}", ""))),
        "tekken": (models.BPE(), None, bytes_after(CASED)),
        "smol": (models.BPE(), None, pre_tokenizers.Sequence([pre_tokenizers.Digits(True),
                                                              pre_tokenizers.ByteLevel(False)])),
        "llama2": (fallback(), normalizers.Sequence([normalizers.Prepend("▁"), marks]), None),
        "mistral": (fallback(), None, pre_tokenizers.Metaspace(prepend_scheme="first", split=False)),
        "gemma": (fallback(), marks, pre_tokenizers.Split(" ", "merged_with_previous")),
        "bert": (models.WordPiece(unk_token="<unk>"), normalizers.BertNormalizer(),
                 pre_tokenizers.BertPreTokenizer()),
        "bert-cased": (models.WordPiece(unk_token="<unk>"), normalizers.BertNormalizer(lowercase=False),
                       pre_tokenizers.BertPreTokenizer()),
        "t5": (models.Unigram(), normalizers.Sequence([compiled, normalizers.Replace(Regex(" {2,}"), " ")]),
               pre_tokenizers.Metaspace()),
        "albert": (models.Unigram(), normalizers.Sequence([normalizers.NFKD(), normalizers.StripAccents(),
                                                           normalizers.Lowercase(), normalizers.Strip()]),
                   pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()])),
    }


def trained(model, normalizer, pre_tokenizer, texts):
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    options = dict(vocab_size=1200, special_tokens=SPECIAL, show_progress=False)
    if isinstance(model, models.Unigram):
        trainer = trainers.UnigramTrainer(unk_token="<unk>", **options)
    elif isinstance(model, models.WordPiece):
        trainer = trainers.WordPieceTrainer(**options)
    else:
        alphabet = [] if model.byte_fallback else pre_tokenizers.ByteLevel.alphabet()
        trainer = trainers.BpeTrainer(initial_alphabet=alphabet, **options)
    tokenizer.train_from_iterator(texts, trainer)
    saved = json.loads(tokenizer.to_str())
    for byte in range(256 if saved["model"].get("byte_fallback") else 0):
        saved["model"]["vocab"].setdefault(f"<0x{byte:02X}>", len(saved["model"]["vocab"]))
    tokenizer = Tokenizer.from_str(json.dumps(saved))
    tokenizer.add_tokens([AddedToken("<mask>", lstrip=True, special=True), AddedToken("<tool>", rstrip=True),
                          AddedToken("tensor", single_word=True)])
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", None, [("<s>", 1), ("</s>", 2)])
    return tokenizer


def write_cases(folder, is_wanted):
    words = (ROOT / "docs/architecture.md").read_text().split()
    for name, stages in kinds().items():
        if not is_wanted(name):
            continue
        generator = random.Random(name)
        case = Case(folder, name)
        shutil.copytree(ROOT / "tests/fixtures/cases/running/hf-llama3/model", case.folder / "model",
                        dirs_exist_ok=True)
        tokenizer = trained(*stages, [random_text(generator, words) for _ in range(20)])
        tokenizer.save(str(case.folder / "model/tokenizer.json"))
        for _ in range(30):
            text = random_text(generator, words)
            case.expect("model", [f"--text={text}"], "input_ids", [tokenizer.encode(text).ids])
        case.save()


if __name__ == "__main__":
    main(write_cases, {"all": 1})
