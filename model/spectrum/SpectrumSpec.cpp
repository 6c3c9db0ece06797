#include "model/spectrum/SpectrumSpec.h"

#include "model/spectrum/Spectrum.h"

namespace tensorscope {

Fields SpectrumSpec::fields()
{
    return {
        within({1, mostSingularValues}, field("top", top, "K", Text::tr("Only the K largest values"))),
        flag("over-steps", isOverSteps, Text::tr("Of every step")),
        flag("linear", isLinear, Text::tr("Draw them on a linear axis")),
        windowOnly(field("minus-source", minusRun.source, {}, {})),
        windowOnly(field("minus-run", minusRun.run, {}, {})),
        windowOnly(field("minus-step", minusStep, {}, {})),
    };
}

std::optional<Side> SpectrumSpec::sideA(const Snapshot& snapshot, const TensorAddress& address) const
{
    const RunPointer run = snapshot.findRun(minusRun);
    if (!run || (address.part.isEmpty() ? !run->logged.contains(address.name) : run->parts.empty()))
        return std::nullopt;
    Side side{{minusRun.source, minusRun.run, run->findPart(address.part) ? address.part : QString(),
               address.part.isEmpty() ? address.name : QString()},
              minusStep};
    if (!minusStep && minusRun == address.runAddress()) {
        // A final model has no steps, and is measured from its run's first checkpoint.
        if (stepsOf(snapshot, side).empty())
            side.address.part.clear();
        const std::vector<Step> steps = stepsOf(snapshot, side);
        if (steps.empty())
            return std::nullopt;
        side.step = steps.front();
    }
    return side;
}

std::optional<std::int64_t> SpectrumSpec::quickTop(const Shape& shape) const
{
    constexpr std::int64_t few = 128;
    constexpr double mostWork = 3e9;
    const std::int64_t size = elementCount(shape);
    if (top || shape.empty() || size == 0)
        return top;
    const std::int64_t all = std::min(shape.front(), size / shape.front());
    return all <= few || double(size) * double(all) <= mostWork ? std::nullopt : std::optional(few);
}

} // namespace tensorscope
