#include "model/compare/DriftBuilder.h"

#include "model/compare/CellMeasuring.h"
#include "model/compare/DriftRows.h"
#include "model/core/Sorting.h"

#include <numeric>

namespace tensorscope {
namespace {

bool hasSeveralSteps(const Part& part)
{
    return part.checkpoints.size() > 1;
}

/// Whether it can hold tensors that the request wants. One that cannot is not read, and adds no steps.
bool suits(const Part& part, const DriftRequest& request)
{
    const bool wantsCaptures = request.role == DriftRole::Activations || request.role == DriftRole::Gradients;
    if (part.kind == Part::Kind::Array)
        return request.measure != DriftMeasure::AdamUpdate
            && (wantsCaptures || request.role >= DriftRole::Model);
    return request.role != DriftRole::Activations;
}

} // namespace

DriftBuilder::DriftBuilder(const RunEntry& run, const DriftRequest& request, DriftCache& cache,
                           const Task& task)
    : m_request(request)
    , m_cache(cache)
    , m_task(task)
    , m_drift{.run = run.address, .title = run.label, .measure = request.measure}
{
    std::vector<const Part*> parts = chooseParts(*run.run);
    const RunState newest = runStateAt(*run.run, std::nullopt, task);
    m_showsParts = std::ranges::any_of(newest.tensors, [&](const NamedTensor& tensor) {
        return !newest.entry(tensor).name.isEmpty() && tensor.name != newest.entry(tensor).name;
    });
    if (request.isArranged)
        arrangeParts(parts, newest, task);
    for (const Part* part : parts)
        addWork(*part);
    sortDistinct(m_drift.steps);
}

std::vector<const Part*> DriftBuilder::chooseParts(const Run& run)
{
    const Part* leader = &partNamed(run, m_request.leadingPart);
    const bool wantsCaptures =
        m_request.role == DriftRole::Activations || m_request.role == DriftRole::Gradients;
    const auto fitness = [&](const Part& part) {
        return std::tuple(hasSeveralSteps(part), wantsCaptures && part.kind == Part::Kind::Array,
                          &part == leader);
    };
    leader = &*std::ranges::max_element(run.parts, {}, fitness);
    const Checkpoint& last = leader->checkpoints.back();
    m_drift.unit = last.unit;
    m_drift.hasSteps = last.step.has_value();
    // The axis has these even if no part is wanted.
    if (!suits(*leader, m_request) || !last.step)
        m_drift.steps = {leader->checkpoints.front().step.value_or(0), last.step.value_or(0)};

    std::vector<const Part*> parts;
    for (const Part& part : run.parts) {
        const bool isOnAxis = m_drift.isOfIntervals()
                                ? hasSeveralSteps(part)
                                : part.checkpoints.back().step.has_value() == m_drift.hasSteps;
        if (!isOnAxis || !suits(part, m_request))
            continue;
        if (countAlike(part, *leader))
            parts.push_back(&part);
        else if (!wantsCaptures || part.kind == Part::Kind::Array)
            m_drift.unlikeParts << part.name;
    }
    return parts;
}

void DriftBuilder::addWork(const Part& part)
{
    const auto& range = m_request.steps;
    for (const Checkpoint& checkpoint : part.checkpoints) {
        if (range && (checkpoint.step < range->first || range->second < checkpoint.step))
            continue;
        m_drift.steps.push_back(checkpoint.step.value_or(0));
        m_work.emplace_back(&part, &checkpoint);
    }
}

Drift& DriftBuilder::drift()
{
    for (const auto& [part, own] : m_parts) {
        const auto columns = std::make_shared<const std::vector<DriftColumn>>(own.columns);
        for (std::size_t row = 0; row < own.rows.size(); ++row)
            m_drift.rows[own.rows[row]].cells = {columns, row};
    }
    return m_drift;
}

std::optional<std::vector<std::size_t>> DriftBuilder::addRows(const Part& part, const Checkpoint& checkpoint)
{
    const auto contents = attempt([&] { return m_cache.contentsOf(checkpoint, m_task); });
    if (!contents && contents.error().kind() == Error::Kind::Changed)
        throw Error(contents.error());
    addOnce(m_drift.problems, contents ? contents->problems : std::vector{contents.error()});
    if (!contents)
        return std::nullopt;
    place(part, checkpoint, contents->tensors);
    std::vector<std::size_t> positions = *m_parts[&part].positions;
    std::erase(positions, DriftColumn::absent);
    return positions;
}

std::size_t DriftBuilder::indexOfStep(const Checkpoint& checkpoint) const
{
    return std::ranges::lower_bound(m_drift.steps, checkpoint.step.value_or(0)) - m_drift.steps.begin();
}

void DriftBuilder::addCells(const Part& part, const Checkpoint* earlier, const Checkpoint& checkpoint,
                            const DriftCache::Measures& measures)
{
    addOnce(m_drift.problems, measures.problems);
    const std::size_t shift = m_drift.isOfIntervals() ? 1 : 0;
    const std::size_t last = indexOfStep(checkpoint) - shift;
    // A change is measured across a checkpoint that cannot be read, but no other measure stands in for it.
    if (shift == 0)
        earlier = &checkpoint == part.checkpoints.data() ? nullptr : &checkpoint - 1;
    PartRows& own = m_parts[&part];
    own.columns[last] = {measures.cells, own.positions,
                         (shift == 1 ? *earlier : checkpoint).step.value_or(0)};
    for (std::size_t column = earlier ? indexOfStep(*earlier) + 1 - shift : last; column < last; ++column)
        own.columns[column] = {.positions = own.positions, .toMeasured = last - column};
}

void DriftBuilder::place(const Part& part, const Checkpoint& checkpoint, const DriftCache::Listing& listing)
{
    PartRows& own = m_parts[&part];
    if (std::exchange(own.listing, listing) == listing)
        return;
    std::vector<std::size_t> order(listing->size());
    std::iota(order.begin(), order.end(), 0);
    if (m_request.isArranged && own.columns.empty() && order.size() > 1)
        order = m_cache.orderOf(checkpoint, m_task);
    own.columns.resize(m_drift.columns());

    std::vector<std::size_t> positions(own.rows.size(), DriftColumn::absent);
    for (const std::size_t position : order) {
        const DriftCache::Listed& entry = (*listing)[position];
        if (const auto known = own.byName.constFind(entry.name); known != own.byName.constEnd()) {
            positions[*known] = entry.role == Role::Encoding ? DriftColumn::absent : position;
        } else if (std::optional<DriftRow> row = rowOf(part, entry)) {
            own.byName.insert(entry.name, own.rows.size());
            own.rows.push_back(m_drift.rows.size());
            positions.push_back(position);
            m_drift.rows.push_back(std::move(*row));
        }
    }
    own.positions = std::make_shared<std::vector<std::size_t>>(std::move(positions));
}

std::optional<DriftRow> DriftBuilder::rowOf(const Part& part, const DriftCache::Listed& entry) const
{
    using enum DriftMeasure;
    const DriftMeasure measure = m_request.measure;
    if (entry.role == Role::Encoding || (m_request.hidesOptimizer && entry.role == Role::Optimizer)
        || (measure != Change && entry.dtype == DType::String)
        || (measure == StableRank && entry.shape.size() < 2)
        || (measure == AdamUpdate && entry.role != Role::Trainable))
        return std::nullopt;

    const TensorAddress address{m_drift.run.source, m_drift.run.run, part.name, entry.name};
    const QString name = m_showsParts || entry.name.isEmpty() ? commandLineName(address) : entry.name;
    const QString label = labelOf(name, {.name = entry.name, .label = entry.label});
    DriftRow row{name, label, address, roleIn(part.kind, entry.role), entry.dtype, entry.shape};
    if (m_request.isArranged)
        describeRow(row, part.kind);
    if (!isAmong(row.use, m_request.role) || !fitsFilter(row, m_request.filter))
        return std::nullopt;
    return row;
}

} // namespace tensorscope
