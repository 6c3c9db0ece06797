#include "model/activations/Overview.h"

#include <cmath>

namespace tensorscope {
namespace {

std::optional<std::size_t> firstWith(const std::vector<LayerSummary>& layers, std::int64_t Statistics::*count)
{
    const auto found =
        std::ranges::find_if(layers, [&](const LayerSummary& layer) { return layer.statistics.*count > 0; });
    return found == layers.end() ? std::nullopt : std::optional<std::size_t>(found - layers.begin());
}

} // namespace

std::optional<double> LayerSummary::rms() const
{
    if (statistics.finite() == 0)
        return std::nullopt;
    return statistics.norm() / std::sqrt(double(statistics.finite()));
}

std::optional<double> LayerSummary::largest() const
{
    if (statistics.finite() == 0)
        return std::nullopt;
    return double(std::max(std::abs(statistics.min), std::abs(statistics.max)));
}

std::optional<double> LayerSummary::zeroShare() const
{
    if (statistics.count == 0)
        return std::nullopt;
    return double(statistics.zeros) / double(statistics.count);
}

std::optional<std::size_t> Overview::firstNan() const
{
    return firstWith(layers, &Statistics::nan);
}

std::optional<std::size_t> Overview::firstInf() const
{
    return firstWith(layers, &Statistics::inf);
}

void summarise(LayerSummary& summary, const Result<Tensor>& value, const Task& task)
{
    if (!value) {
        summary.problem = value.error();
        return;
    }
    summary.shape = value->shape();
    summary.statistics = statisticsOf(*value, task.quiet());
}

Overview overviewOf(const RunRequest& request, const Task& task)
{
    return withErrorPath(request.checkpoint.path, [&] {
        const ModelRun run(request, task);
        const std::vector<LayerValue> values = layerValuesOf(run.graph());
        if (values.empty())
            throw Error(Text::tr("none of its layers depends on an input"));

        Overview overview;
        for (const LayerValue& value : values)
            overview.layers.push_back({value.name, run.graph().nodes[value.port.node].type});
        run.forEachValue(values, task, [&](std::size_t index, const Result<Tensor>& value) {
            summarise(overview.layers[index], value, task);
        });
        if (std::ranges::all_of(overview.layers,
                                [](const LayerSummary& layer) { return layer.problem.has_value(); }))
            throw Error(*overview.layers.front().problem);
        return overview;
    });
}

} // namespace tensorscope
