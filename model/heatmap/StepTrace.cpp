#include "model/heatmap/StepTrace.h"

#include "model/tensor/Slicing.h"

namespace tensorscope {
namespace {

struct Measure {
    long double value;
    /// The tensor's, for one of its elements.
    DType dtype;
};

Measure measure(const Tensor& tensor, const Framing& framing, int kind, const Task& task)
{
    const DType own =
        isInteger(tensor.dtype()) && tensor.dtype() != DType::Bool ? tensor.dtype() : DType::Float64;
    if (kind == 0) {
        Region element;
        for (const std::int64_t index : *framing.mark)
            element.push_back({index, 1});
        return {tensor.readValues<long double>(element).front(), own};
    }
    const Statistics all = statisticsOf(tensor, task);
    const auto ifAnyFinite = [&](long double value, DType dtype = DType::Float64) {
        return all.finite() > 0 ? Measure{value, dtype} : Measure{std::nan(""), DType::Float64};
    };
    const std::array measures{ifAnyFinite(all.mean),
                              ifAnyFinite(all.deviation()),
                              ifAnyFinite(all.min, own),
                              ifAnyFinite(all.max, own),
                              ifAnyFinite(all.norm()),
                              Measure{double(all.zeros), DType::Int64},
                              Measure{double(all.nan + all.inf), DType::Int64}};
    return measures[kind - 1];
}

} // namespace

QStringList traceNames()
{
    return {"cell", "mean", "std", "min", "max", "norm", "zeros", "nonfinite"};
}

StepTrace traceOverSteps(const TensorChoice& choice, const TensorSpec& spec, const Task& task)
{
    const TensorTrack& track = choice.track();
    TensorChoice::Loaded newest = choice.load(track.nearestPosition({}), task.quiet());
    newest.catalog.reset();
    const Framing framing = spec.framingFor(newest.tensor.shape());
    const int kind = readChoice(spec.trace, traceNames());
    if (kind == 0 && !framing.mark)
        throw Error(Text::tr("no cell is marked: click one in the heatmap, or give --mark"));

    StepTrace trace{newest.title, kind == 0 ? shapeText(*framing.mark) : spec.trace, newest.unit};
    for (std::size_t position = 0; position < track.size(); ++position) {
        task.throwIfStopped();
        task.report(double(position), double(track.size()));
        const Result<Measure> value = attempt([&] {
            const Tensor tensor = sliced(choice.load(position, task.quiet()).tensor, framing.slice);
            return measure(tensor, framing, kind, task.quiet());
        });
        if (!value) {
            trace.problems.push_back(value.error());
            continue;
        }
        trace.steps.push_back(track.stepAt(position).value_or(0));
        trace.values.push_back(double(value->value));
        trace.texts << valueText(value->dtype, value->value);
    }
    if (trace.values.empty())
        throw Error(trace.problems.front());
    return trace;
}

} // namespace tensorscope
