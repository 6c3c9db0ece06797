#pragma once

#include "model/compare/Side.h"
#include "model/core/RecentResults.h"
#include "model/heatmap/TensorStep.h"
#include "model/spectrum/Spectrum.h"

namespace tensorscope {

struct StepSpectrum : Spectrum {
    std::optional<Step> step;
    StepUnit unit = StepUnit::Iterations;
    /// The tensor's, and that of what was subtracted.
    QString title;
    QString minusTitle;
};

/// Of one step, or of each.
struct Spectra {
    std::vector<std::shared_ptr<const StepSpectrum>> steps;
    /// Why some steps are missing.
    std::vector<Error> problems;

    /// That of the step, or else the last.
    const StepSpectrum& at(std::optional<Step> step) const;
};

struct SpectrumRequest {
    using Key =
        std::tuple<TensorStep::Identity, std::optional<std::int64_t>, std::optional<Side>, SideIdentity>;
    using Cache = RecentResults<Key, StepSpectrum>;

    TensorStep tensor;
    std::optional<std::int64_t> top;
    bool isOverSteps = false;
    /// A, which is paired with the tensor as Compare would. If either is a LoRA adapter, it is merged.
    std::optional<Side> minus;
    std::shared_ptr<Cache> cache = std::make_shared<Cache>(1);

    Key keyAt(std::size_t position) const;
};

/// There is at least one step. `progressed` is called after each of several.
Spectra spectraOf(const SpectrumRequest& request, const Task& task,
                  const std::function<void(const Spectra&)>& progressed = {});

} // namespace tensorscope
