#pragma once

#include <QString>

#include <cstdint>
#include <optional>

namespace tensorscope {

using Step = std::int64_t;

/// What a step counts. Keras logs both kinds in one run.
enum class StepUnit { Iterations, Epochs };

/// "step 1,200" or "epoch 3"; empty for no step.
QString stepText(std::optional<Step> step, StepUnit unit = StepUnit::Iterations);

/// How far apart two steps are, without overflow.
inline std::uint64_t stepDistance(Step from, Step to)
{
    return from < to ? std::uint64_t(to) - std::uint64_t(from) : std::uint64_t(from) - std::uint64_t(to);
}

} // namespace tensorscope
