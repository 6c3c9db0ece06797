#include "model/architectures/Architectures.h"

#include "model/architectures/Resnet.h"

#include <map>

namespace tensorscope {
namespace {

/// Safetensors files do not say whose they are, but PyTorch's names do.
bool holdsTorchWeights(const Catalog& catalog)
{
    return std::ranges::any_of(catalog.tensors, [&](const TensorEntry& entry) {
        return entry.isParameter()
            && (catalog.axisOrder == AxisOrder::ChannelsFirst || entry.name.endsWith(u".weight"));
    });
}

/// Null unless the weights fit. Results are kept by graph, so a catalog must get the same one each time.
std::shared_ptr<const Graph> keptResnet(const CatalogPointer& catalog)
{
    static std::mutex mutex;
    static std::map<std::weak_ptr<const Catalog>, std::shared_ptr<const Graph>, std::owner_less<>> graphs;

    const std::scoped_lock lock(mutex);
    std::erase_if(graphs, [](const auto& item) { return item.first.expired(); });
    const auto [place, isNew] = graphs.try_emplace(catalog);
    if (isNew) {
        if (const Result<ResnetLayout> layout = attempt([&] { return resnetLayoutOf(*catalog); }))
            place->second = std::make_shared<const Graph>(resnetGraph(*layout, *catalog));
    }
    return place->second;
}

} // namespace

QString RunAdvice::text() const
{
    if (fitting) {
        return Text::tr("%1. They fit torchvision's %2: if that is what they are, confirm it with "
                        "--architecture resnet. If not, export the model and open that: %3")
            .arg(reason, fittingName, exportLine);
    }
    if (exportLine.isEmpty())
        return reason;
    return Text::tr("%1. Export the model, and open that: %2").arg(reason, exportLine);
}

std::optional<RunAdvice> adviceOnRunning(const Catalog& catalog, const Task& task)
{
    const std::shared_ptr<const Graph> graph = catalog.graph(task);
    if (graph->canRun())
        return std::nullopt;

    RunAdvice advice{.reason = graph->refusal};
    const Result<ResnetLayout> resnet = attempt([&] { return resnetLayoutOf(catalog); });
    if (!resnet && !advice.reason.isEmpty())
        return advice;
    if (!holdsTorchWeights(catalog)) {
        advice.reason =
            Text::tr("it does not say enough to run the model. That takes a file with both the graph "
                     "and its weights; for others, see tensorscope capture-module");
        return advice;
    }

    advice.exportLine = R"(torch.export.save(torch.export.export(model.eval(), (example,)), "model.pt2"))";
    advice.reason = graph->layers.empty()
                      ? Text::tr("it does not say enough to run the model: bare weights have no strides, "
                                 "activations or order of calls")
                      : Text::tr("it does not say enough to run the model: the weights are saved with their "
                                 "modules' classes, whose code is never run");
    if (resnet) {
        advice.fitting = Architecture::Resnet;
        advice.fittingName = resnet->name;
    } else if (hasResnetStem(catalog)) {
        advice.reason +=
            ". " + Text::tr("They are no ResNet as torchvision builds it: %1").arg(resnet.error().cause());
    }
    return advice;
}

std::shared_ptr<const Graph> graphToRun(const CatalogPointer& catalog, Architecture confirmed,
                                        const Task& task)
{
    std::shared_ptr<const Graph> own = catalog->graph(task);
    if (own->canRun() || confirmed == Architecture::Unconfirmed)
        return own;
    const std::shared_ptr<const Graph> resnet = keptResnet(catalog);
    return resnet ? resnet : own;
}

std::shared_ptr<const Graph> runnableGraph(const CatalogPointer& catalog, Architecture confirmed,
                                           const Task& task)
{
    std::shared_ptr<const Graph> graph = graphToRun(catalog, confirmed, task);
    if (graph->canRun())
        return graph;
    const QString advice = adviceOnRunning(*catalog, task)->text();
    if (confirmed == Architecture::Resnet && !hasResnetStem(*catalog))
        throw Error(Text::tr("its tensors are not named as a ResNet's are, and %1").arg(advice));
    throw Error(advice);
}

} // namespace tensorscope
