#include "model/compare/DriftCache.h"

#include "model/catalog/ModelOrder.h"
#include "model/compare/CellMeasuring.h"
#include "model/compare/Comparison.h"
#include "model/compare/KeptCells.h"

#include <QStandardPaths>

namespace tensorscope {

DriftCache::DriftCache(QString folder)
    : m_folder(std::move(folder))
{
}

DriftCache::Listing DriftCache::listingOf(const Catalog& catalog)
{
    std::vector<Listed> tensors;
    tensors.reserve(catalog.tensors.size());
    for (const TensorEntry& entry : catalog.tensors)
        tensors.push_back({entry.name, entry.label, entry.role, entry.tensor.dtype(), entry.tensor.shape()});
    Listing listing = m_lastListing.lock();
    if (!listing || *listing != tensors)
        m_lastListing = listing = std::make_shared<std::vector<Listed>>(std::move(tensors));
    return listing;
}

const DriftCache::Contents& DriftCache::contentsOf(const Checkpoint& checkpoint, const Task& task)
{
    Contents& contents = m_byFile[checkpoint.contents].contents;
    if (!contents.tensors) {
        const CatalogPointer catalog = checkpoint.catalog(task);
        contents = {listingOf(*catalog), catalog->problems};
    }
    return contents;
}

const std::vector<std::size_t>& DriftCache::orderOf(const Checkpoint& checkpoint, const Task& task)
{
    std::vector<std::size_t>& order = m_byFile[checkpoint.contents].order;
    if (order.empty())
        order = modelOrder(*checkpoint.catalog(task), task);
    return order;
}

DriftCache::Pass& DriftCache::passFor(const Request& request, const Task& task)
{
    const std::size_t count = contentsOf(request.checkpoint, task).tensors->size();
    const std::vector<DriftMeasure> measures = measuresOfPass(request.measure);
    Pass& pass = m_byFile[request.checkpoint.contents].passes[measures.front()];
    const auto isSame = [](const std::weak_ptr<const void>& known, const Checkpoint* other) {
        return known.lock() == other->contents;
    };
    if (pass.cells.empty() || !std::ranges::equal(pass.others, request.others, isSame)) {
        pass = {.cells = {measures.size(), std::make_shared<const PackedCells>(count)},
                .isMeasured = std::vector<bool>(count)};
        for (const Checkpoint* other : request.others)
            pass.others.emplace_back(other->contents);
    }
    return pass;
}

DriftCache::Measures DriftCache::measure(const Request& request, const Task& task,
                                         const std::function<void(const Measures&, double)>& progressed)
{
    Pass& pass = passFor(request, task);
    const std::vector<DriftMeasure> measures = measuresOfPass(request.measure);
    const auto soFar = [&] {
        return Measures{pass.cells[std::ranges::find(measures, request.measure) - measures.begin()],
                        pass.problems};
    };
    std::vector<std::size_t> wanted = request.positions;
    const auto dropMeasured = [&] {
        std::erase_if(wanted, [&](std::size_t position) { return pass.isMeasured[position]; });
    };
    const auto take = [&](const MeasuredCells& batch) {
        // Copies, as pictures on other threads read the old ones.
        for (std::size_t measure = 0; measure < measures.size(); ++measure) {
            const auto cells = std::make_shared<PackedCells>(*pass.cells[measure]);
            for (std::size_t place = 0; place < batch.positions.size(); ++place)
                cells->set(batch.positions[place], batch.cells[place][measure]);
            pass.cells[measure] = cells;
        }
        for (const std::size_t position : batch.positions)
            pass.isMeasured[position] = true;
        addOnce(pass.problems, batch.problems);
        std::ranges::sort(pass.problems, {}, &Error::message);
    };
    dropMeasured();
    if (wanted.empty())
        return soFar();

    // In this order, so that the one that the next change needs is the one used last.
    CellSources sources{measures.front(), request.kind};
    for (const Checkpoint* other : request.others)
        sources.others.push_back(other->catalog(task));
    sources.catalog = request.checkpoint.catalog(task);

    const KeptCells kept(m_folder, request, sources);
    kept.load(take);
    dropMeasured();
    std::size_t done = 0;
    measureCells(sources, wanted, task, [&](const MeasuredCells& batch) {
        take(batch);
        done += batch.positions.size();
        progressed(soFar(), double(done) / double(wanted.size()));
    });
    if (!wanted.empty() && pass.problems.empty())
        kept.save(pass.cells, pass.isMeasured);
    return soFar();
}

void DriftCache::prune()
{
    std::erase_if(m_byFile, [](const auto& item) { return item.first.expired(); });
}

QString driftCacheFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/tensorscope/maps";
}

} // namespace tensorscope
