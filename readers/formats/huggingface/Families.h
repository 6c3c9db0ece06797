#pragma once

#include "readers/formats/huggingface/Config.h"

#include <QRegularExpression>

#include <functional>

namespace tensorscope::huggingface {

class ModuleGraph;

/// The models of one `model_type`.
struct Family {
    /// Replacements, made in order, that give a module the name which other files or versions have for it.
    using Respelling = std::vector<std::pair<QRegularExpression, QString>>;

    QString modelType;
    /// The module that holds all but the heads. A bare model's names lack it.
    QString body;
    /// Adds the modules, and consumes every key of the config that it follows.
    std::function<void(ModuleGraph&, const Arguments& config)> build;
    /// What transformers takes for a key that is left out.
    QVariantMap defaults;
    std::vector<Respelling> respellings;

    /// Every name of a module or a weight: each spelling with the body's name, then without. The family's own
    /// comes first.
    QStringList spellingsOf(const QString& name) const;
};

/// Throws for an unknown one, with those that are known.
const Family& familyOf(const QString& modelType);

/// How Llama's relatives differ from it.
struct DecoderTraits {
    /// Which blocks have a sliding window, where the config has no `layer_types`.
    enum class Sliding { Never, Always, FromMaxWindowLayers, EverySecond, ByPattern };
    /// Whether queries and keys are normalised, and the order of that value's axes.
    enum class HeadNorm { None, TokensFirst, HeadsFirst };

    Sliding sliding = Sliding::Never;
    HeadNorm headNorm = HeadNorm::None;
    bool hasQueryKeyValueBias = false;
    /// Phi-3: `qkv_proj` and `gate_up_proj`, partial rotation, and its own names for longrope.
    bool isFused = false;
    /// Gemma: the embedding is scaled, norms multiply by 1 + weight, and GELU is the one by tanh.
    bool isGemma = false;
    /// Gemma 2 and 3: a norm follows attention and the MLP too, and the config gives the scale of the scores.
    bool hasFourNorms = false;
    bool capsScores = false;
    bool hasRopeForEachKind = false;
    /// Gemma 3, whose embedding models see later tokens too.
    bool mayLookAhead = false;
};

void buildDecoder(ModuleGraph& graph, const Arguments& config, const DecoderTraits& traits);
void buildGpt2(ModuleGraph& graph, const Arguments& config);
void buildBert(ModuleGraph& graph, const Arguments& config);
void buildVit(ModuleGraph& graph, const Arguments& config);

} // namespace tensorscope::huggingface
