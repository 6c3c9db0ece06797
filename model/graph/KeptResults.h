#pragma once

#include "model/inference/Array.h"

#include <map>
#include <optional>

namespace tensorscope::inference {

/// Values that stand in for nodes, by the nodes' indexes.
using FedValues = std::map<std::size_t, Array>;

/// What the nodes of one graph gave for one set of inputs, so that the next layer asked for goes on from
/// there. All graphs and inputs share one budget, and what was used longest ago goes first.
class KeptResults {
public:
    /// It is 0 at first: a command asks once, and runs faster in memory that it has just freed.
    static void setBudget(std::int64_t bytes);
    /// Forgets those of every graph, and leaves it to the caller to free them.
    static std::shared_ptr<const void> takeAll();

    KeptResults(std::uint64_t graphSerial, const FedValues& fed);

    std::optional<Arrays> find(std::size_t node) const;
    void keep(std::size_t node, const Arrays& outputs) const;

private:
    /// Empty where nothing is kept.
    QByteArray m_digest;
};

} // namespace tensorscope::inference
