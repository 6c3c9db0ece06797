#pragma once

#include <QRegularExpression>

#include <optional>
#include <vector>

namespace tensorscope {

/// How a LoRA adapter's matrices change the weights of its base: PEFT's `adapter_config.json`.
struct Adapter {
    /// What PEFT puts before the names of the base's modules.
    static constexpr QStringView wrapper = u"base_model.model.";

    /// Of the adapter's tensors, to name in errors.
    QString path;
    /// A path, or a name on the Hugging Face Hub with its revision.
    QString base;
    QString revision;
    /// `CAUSAL_LM`, `TOKEN_CLS`
    QString task;
    double alpha = 0;
    /// For the modules that have an alpha of their own. The first that fits counts.
    std::vector<std::pair<QRegularExpression, double>> alphaPatterns;
    /// The product is divided by the root of the rank, rather than by the rank.
    bool isRankStabilized = false;
    /// The base keeps its weights as `[in, out]`, as GPT-2 does.
    bool isTransposed = false;

    /// What multiplies the product of a module's matrices. Throws for a pattern that cannot be used.
    double scaleOf(const QString& module, std::int64_t rank) const;
    /// A saved tensor's name without PEFT's wrappers. Nothing for one that only repeats another.
    static std::optional<QString> unwrappedName(const QString& saved);
};

} // namespace tensorscope
