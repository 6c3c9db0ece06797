#include "fuzz/Exercise.h"

#include "model/catalog/LayerTable.h"
#include "model/diagram/Diagram.h"
#include "model/graph/Graph.h"
#include "model/graph/GraphSearch.h"
#include "model/tensor/Sources.h"
#include "model/tensor/Statistics.h"
#include "readers/Registry.h"

#include <span>
#include <stdexcept>

namespace tensorscope::testing {
namespace {

/// A few bytes can describe a vast tensor, or a great many.
constexpr std::int64_t mostValues = 1024;
constexpr std::size_t mostTensors = 500;

/// The first and the last index of the last few axes, backwards.
Region cornersOf(const Shape& shape)
{
    Region corners(shape.size());
    for (std::size_t axis = shape.size() - std::min<std::size_t>(shape.size(), 4); axis < shape.size();
         ++axis) {
        if (shape[axis] > 1)
            corners[axis] = {shape[axis] - 1, 2, 1 - shape[axis]};
    }
    return corners;
}

int exerciseGraph(const Catalog& catalog)
{
    const Graph& graph = *catalog.graph();
    if (!graph.layers.empty())
        layerTable(catalog, {.upTo = graph.layers.back().name});
    if (graph.nodes.empty())
        return 0;
    fetchScriptFor(graph, graph.nodes.back());
    const CatalogPointer unowned(CatalogPointer(), &catalog);
    diagramOf(Outline({unowned, catalog.graph()}, {}, false), {.node = graph.nodes.back().name});
    upstreamOf(graph, {graph.nodes.size() - 1});
    layerTable(catalog, {.upTo = graph.nodes.back().name});
    return 1;
}

} // namespace

int tolerate(const std::function<int()>& work)
{
    try {
        return work();
    } catch (const Error& error) {
        if (error.cause().isEmpty() || error.cause() == u"there is not enough memory")
            throw std::logic_error(error.what());
        return 0;
    }
}

int exercise(const Tensor& tensor)
{
    return tolerate([&] {
        if (!tensor.isNumeric())
            return int(!tensor.readStrings().isEmpty());
        std::vector<double> values(std::min(tensor.size(), mostValues));
        tensor.readValues(0, std::ssize(values), values.data());
        tensor.readValues(tensor.size() - std::ssize(values), std::ssize(values), values.data());
        if (tensor.size() > 0)
            statisticsOf(regionOf(tensor, cornersOf(tensor.shape())));
        return 1;
    });
}

int exercise(const Catalog& catalog)
{
    int read = tolerate([&] { return int(!layerTable(catalog).rows.empty()); });
    read += tolerate([&] { return exerciseGraph(catalog); });
    for (const TensorEntry& entry :
         std::span(catalog.tensors).first(std::min(catalog.tensors.size(), mostTensors)))
        read += exercise(entry.tensor);
    return read;
}

int exercise(const Log& log, const std::vector<Part>& parts)
{
    int read = 0;
    for (const auto& [tag, series] : log.scalars)
        read += int(!series.segments().empty() && !series.valueTextAt(series.nearestPosition(0)).isEmpty());
    for (const auto& named : log.logged) {
        for (std::size_t position = 0; position < named.second->points.size(); ++position) {
            read += tolerate([&] {
                const std::vector<Tensor> tensors = named.second->load(position);
                return int(std::ranges::count_if(tensors,
                                                 [](const Tensor& tensor) { return exercise(tensor) > 0; }));
            });
        }
    }
    for (const Part& part : parts) {
        for (const Checkpoint& checkpoint : part.checkpoints)
            read += tolerate([&] { return exercise(*checkpoint.catalog()); });
    }
    return read;
}

int exercise(const Source& source)
{
    int read = 0;
    for (const RunPointer& run : source.runs)
        read += exercise(*run, run->parts);
    return read;
}

int exercise(const std::vector<Format>& formats, const ByteRange& bytes)
{
    const Probe probe = probeOf(bytes);
    Probe found = probe;
    found.isFoundInFolder = true;
    int read = 0;
    for (const Format& format : formats) {
        read += tolerate([&] {
            const bool isClaimed = format.recognises(found) || format.recognises(probe);
            return isClaimed ? exercise(format.scan(probe, {})) : 0;
        });
    }
    return read;
}

} // namespace tensorscope::testing
