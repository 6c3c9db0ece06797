#pragma once

#include "model/compare/Side.h"

namespace tensorscope {

struct PairingRules {
    /// Each is `OLD=NEW`, and replaces a piece of A's names; or of B's, if none of A's holds it.
    QStringList renames;
    /// B is a port between Keras and PyTorch: its kernels are turned to A's axis order.
    bool transposes = false;

    bool operator==(const PairingRules&) const = default;
};

/// Indexes into the two sides' tensors.
struct Match {
    std::optional<std::size_t> a;
    std::optional<std::size_t> b;
};

struct Pairing {
    /// Every tensor of both sides, once: A's in their order, then those that only B has.
    std::vector<Match> matches;
    /// Rename rules that fit no name.
    QStringList unusedRenames;
};

/// Pairs equal names first, then those that are equal without their wrappers, and so on through looser
/// spellings. A spelling that two tensors of one side share pairs neither. Throws for a malformed rule.
Pairing pairTensors(const SideContents& a, const SideContents& b, const PairingRules& rules,
                    const Task& task = {});

/// Throws unless the rule is `OLD=NEW`.
std::pair<QString, QString> parseRename(const QString& rule);

/// B's kernel in the axis order of A's, if they are one kernel as Keras and as PyTorch lay it out.
std::optional<Tensor> portedKernel(const SideTensor& a, const SideTensor& b);

} // namespace tensorscope
