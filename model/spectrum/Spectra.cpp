#include "model/spectrum/Spectra.h"

#include "model/catalog/Adapter.h"
#include "model/compare/Comparison.h"
#include "model/compare/Merging.h"
#include "model/tensor/Slicing.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// The pair of the tensor that B calls `name`. An adapter's own matrices stand for the weight that they
/// change.
const ComparedPair& pairOfTensor(const Comparison& comparison, const TensorAddress& address, bool isAdapter)
{
    static const QRegularExpression lowRank(R"(\.lora_(A\.weight|B\.weight|embedding_[AB])$)");
    QString name = address.name;
    if (isAdapter)
        name = Adapter::unwrappedName(name).value_or(name).replace(lowRank, ".weight");
    // One of the two may lack the other's first word, such as `transformer.`.
    for (int loosened = 0; loosened < (isAdapter ? 3 : 1); ++loosened) {
        for (const ComparedPair& pair : comparison.pairs) {
            if (pair.b
                && pair.b->address.name.section('.', loosened == 1) == name.section('.', loosened == 2))
                return pair;
        }
    }
    return comparison.pairNamed(name);
}

StepSpectrum spectrumOfChange(const SpectrumRequest& request, const TensorStep& tensor, const Task& task)
{
    Side side{tensor.address(), tensor.step()};
    if (!side.address.part.isEmpty() && request.minus->address.name.isEmpty())
        side.address.name.clear();
    const SideContents a = loadSide(tensor.snapshot, *request.minus, task.quiet());
    const SideContents b = loadSide(tensor.snapshot, side, task.quiet());
    const Comparison comparison = planComparison(a, b, {}, task.quiet());
    const bool isAdapter = isAdapterFor(b, a);
    const ComparedPair& pair = a.isLone && b.isLone ? comparison.pairs.front()
                                                    : pairOfTensor(comparison, tensor.address(), isAdapter);
    if (!pair.a || !pair.b) {
        throw Error(
            Text::tr("%1 has no tensor that pairs with \"%2\"").arg(pair.a ? b.title : a.title, pair.name));
    }
    if (pair.status == PairStatus::Reshaped)
        throw Error(Text::tr("the shapes of A and B differ: %1").arg(pair.shapesText()));

    // An adapter is merged in float32, whatever its base is stored in.
    const auto precision = isAdapter || isAdapterFor(a, b) ? std::optional(DType::Float32) : std::nullopt;
    const SpectrumInput input{sliced(pair.b->tensor, tensor.slice), sliced(pair.a->tensor, tensor.slice),
                              precision};
    const Run& run = *tensor.snapshot.findRun(side.address.runAddress());
    const Part* part = run.findPart(side.address.part);
    return {spectrumOf(input, request.top, task), tensor.step(),
            part ? part->checkpoints[tensor.position].unit : run.logged.at(side.address.name)->unit,
            isAdapter ? pair.b->label : tensor.load(task)->title, a.title};
}

std::shared_ptr<const StepSpectrum> spectrumAt(const SpectrumRequest& request, std::size_t position,
                                               const Task& task)
{
    return request.cache->get(request.keyAt(position), [&]() -> StepSpectrum {
        const TensorStep tensor = request.tensor.at(position);
        if (request.minus)
            return spectrumOfChange(request, tensor, task);
        const TensorStep::LoadedPointer loaded = tensor.load(task);
        const auto compute = [&] {
            return spectrumOf({sliced(loaded->tensor, tensor.slice)}, request.top, task);
        };
        return {withErrorPath(loaded->path, compute), loaded->step, loaded->unit, loaded->title};
    });
}

} // namespace

const StepSpectrum& Spectra::at(std::optional<Step> step) const
{
    const auto found = std::ranges::find(steps, step, &StepSpectrum::step);
    return found == steps.end() ? *steps.back() : **found;
}

SpectrumRequest::Key SpectrumRequest::keyAt(std::size_t position) const
{
    return {tensor.at(position).identity(), top, minus,
            minus ? identityOf(tensor.snapshot, *minus) : SideIdentity()};
}

Spectra spectraOf(const SpectrumRequest& request, const Task& task,
                  const std::function<void(const Spectra&)>& progressed)
{
    const TensorTrack& track = request.tensor.track();
    const std::vector<Step> steps = track.steps();
    if (!request.isOverSteps || steps.size() < 2)
        return {{spectrumAt(request, request.tensor.position, task)}};

    Spectra spectra;
    for (const Step step : steps) {
        task.throwIfStopped();
        task.report(double(spectra.steps.size() + spectra.problems.size()), double(steps.size()));
        const auto spectrum =
            attempt([&] { return spectrumAt(request, track.nearestPosition(step), task.quiet()); });
        if (!spectrum) {
            spectra.problems.push_back(spectrum.error());
            continue;
        }
        spectra.steps.push_back(*spectrum);
        if (progressed)
            progressed(spectra);
    }
    if (spectra.steps.empty())
        throw Error(spectra.problems.front());
    return spectra;
}

} // namespace tensorscope
