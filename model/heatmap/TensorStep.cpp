#include "model/heatmap/TensorStep.h"

#include "model/run/LoggedEmbedding.h"
#include "model/run/RunState.h"
#include "model/spec/RawOptions.h"

namespace tensorscope {

TensorStep TensorStep::of(const Snapshot& snapshot, const TensorAddress& address, std::optional<Step> step,
                          const QString& slice)
{
    const TensorChoice choice(snapshot, address);
    return {snapshot, choice, step ? choice.track().exactPosition(*step) : choice.track().nearestPosition({}),
            slice};
}

TensorStep TensorStep::at(std::size_t other) const
{
    return other == position ? *this : TensorStep{snapshot, {snapshot, address()}, other, slice};
}

TensorStep::LoadedPointer TensorStep::load(const Task& task) const
{
    return known ? known : std::make_shared<const TensorChoice::Loaded>(choice.load(position, task.quiet()));
}

QStringList TensorStep::command(const QString& name, const QStringList& flags) const
{
    if (snapshot.findSource(address().source)->spec.path.isEmpty())
        return {};
    QStringList words{name};
    words << tensorArguments(snapshot, address(), track().size() > 1 ? step() : std::nullopt);
    if (!slice.isEmpty())
        words << "--slice=" + slice;
    return words + flags;
}

QStringList tensorArguments(const Snapshot& snapshot, TensorAddress address, std::optional<Step> step)
{
    const SourcePointer source = snapshot.findSource(address.source);
    if (!source->isFolder && !address.name.isEmpty())
        address.part.clear();
    QStringList words = sourceArguments(source->spec) << commandLineName(address);
    if (source->runs.size() > 1)
        words << "--run=" + address.run;
    if (step)
        words << "--step=" + QString::number(*step);
    return words;
}

std::vector<TensorView> viewsOf(const TensorChoice::Loaded& loaded)
{
    const Tensor& tensor = loaded.tensor;
    std::vector views{TensorView::Heatmap};
    if (loaded.output || loaded.kind == SeriesKind::Image || !tensor.isNumeric() || isComplex(tensor.dtype()))
        return views;
    const auto longAxes = std::ranges::count_if(tensor.shape(), [](std::int64_t size) { return size > 1; });
    if (loaded.kind != SeriesKind::Mesh && tensor.size() > 0 && longAxes >= 2)
        views.insert(views.end(), {TensorView::Spectrum, TensorView::Projection});
    if (loaded.kind == SeriesKind::Mesh || (tensor.rank() == 2 && tensor.shape().back() == 3))
        views.push_back(TensorView::Mesh);
    return views;
}

TensorView resolvedView(std::optional<TensorView> wanted, const TensorChoice::Loaded& loaded,
                        const Snapshot& snapshot)
{
    const std::vector<TensorView> views = viewsOf(loaded);
    const auto isOffered = [&](TensorView view) { return std::ranges::count(views, view) > 0; };
    if (wanted && isOffered(*wanted))
        return *wanted;
    if (loaded.kind == SeriesKind::Mesh && isOffered(TensorView::Mesh))
        return TensorView::Mesh;
    const bool isEmbedding =
        loaded.address.part.isEmpty()
        && embeddingAt(*snapshot.findRun(loaded.address.runAddress()), loaded.address.name, loaded.step);
    return isEmbedding && isOffered(TensorView::Projection) ? TensorView::Projection : TensorView::Heatmap;
}

} // namespace tensorscope
