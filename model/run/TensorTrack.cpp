#include "model/run/TensorTrack.h"

#include "model/core/Sorting.h"

#include <algorithm>

namespace tensorscope {

TensorTrack::TensorTrack(const Snapshot& snapshot, TensorAddress address)
    : m_address(std::move(address))
    , m_run(snapshot.entry(m_address.runAddress()).run)
{
    QStringList known;
    if (m_address.part.isEmpty()) {
        if (const auto found = m_run->logged.find(m_address.name); found != m_run->logged.end()) {
            m_logged = found->second.get();
            return;
        }
        for (const auto& [tag, series] : m_run->logged)
            known << tag;
        throw unknownName(Text::tr("logged tag"), m_address.name, known);
    }
    m_part = m_run->findPart(m_address.part);
    if (m_part)
        return;
    for (const Part& part : m_run->parts)
        known << part.name;
    throw unknownName(Text::tr("checkpoint"), m_address.part, known);
}

std::size_t TensorTrack::size() const
{
    return m_part ? m_part->checkpoints.size() : m_logged->points.size();
}

std::optional<Step> TensorTrack::stepAt(std::size_t position) const
{
    return m_part ? m_part->checkpoints[position].step : m_logged->points[position].step;
}

std::size_t TensorTrack::nearestPosition(std::optional<Step> step) const
{
    if (m_part)
        return &m_part->nearest(step) - m_part->checkpoints.data();
    return m_logged->nearestPosition(step);
}

std::size_t TensorTrack::exactPosition(Step step) const
{
    const std::size_t nearest = nearestPosition(step);
    if (stepAt(nearest) == step)
        return nearest;
    throw unknownStep(step, steps());
}

std::vector<Step> TensorTrack::steps() const
{
    std::vector<Step> all;
    for (std::size_t position = 0; position < size(); ++position) {
        if (const auto step = stepAt(position))
            all.push_back(*step);
    }
    sortDistinct(all);
    return all;
}

TensorAtStep TensorTrack::load(std::size_t position, const Task& task) const
{
    if (m_logged) {
        const Step step = m_logged->points[position].step;
        const std::vector<Tensor> tensors = m_logged->load(position);
        if (tensors.empty())
            throw Error(
                Text::tr("\"%1\" holds nothing at %2").arg(m_address.name, stepText(step, m_logged->unit)));
        return {tensors.front(), step, m_logged->unit, m_logged->kind, AxisOrder::Unknown, m_address.name};
    }

    const Checkpoint& checkpoint = m_part->checkpoints[position];
    const CatalogPointer catalog = checkpoint.catalog(task);
    const TensorEntry* entry = catalog->find(m_address.name);
    if (!entry) {
        QStringList known;
        for (const TensorEntry& other : catalog->tensors)
            known << other.name;
        throw unknownName(Text::tr("tensor"), m_address.name, known).naming(checkpoint.path);
    }

    QString title = entry->label.isEmpty() ? entry->name : entry->label;
    if (title.isEmpty())
        title = m_part->name;
    else if (m_run->parts.size() > 1)
        title = m_part->name + '/' + title;
    return {entry->tensor,      checkpoint.step, checkpoint.unit, SeriesKind::Tensor,
            catalog->axisOrder, title,           checkpoint.path};
}

std::pair<std::shared_ptr<const void>, std::int64_t> TensorTrack::identityAt(std::size_t position) const
{
    if (m_part)
        return {m_part->checkpoints[position].contents, std::int64_t(qHash(m_address.name))};
    const LoggedPoint& point = m_logged->points[position];
    return {point.source, std::int64_t(qHashMulti(0, point.offset, point.item))};
}

Error unknownStep(Step step, std::vector<Step> known)
{
    if (known.empty())
        return Error(Text::tr("there is no step %1: nothing here has a step").arg(step));

    sortDistinct(known);
    std::ranges::stable_sort(known, {}, [step](Step other) { return stepDistance(step, other); });
    known.resize(std::min<std::size_t>(known.size(), 5));
    std::ranges::sort(known);
    QStringList nearest;
    for (const Step other : known)
        nearest << QString::number(other);
    return Error(Text::tr("there is no step %1; the nearest: %2").arg(step).arg(nearest.join(", ")));
}

} // namespace tensorscope
