#include "model/health/FindingGroups.h"

#include "model/graph/Graph.h"

namespace tensorscope {
namespace {

using Group = std::vector<Finding>;

/// Where layers and weights come in the model. Files list them by the alphabet.
class ModelOrder {
public:
    explicit ModelOrder(const RunState& state)
    {
        for (const ScannedPart& part : state.parts) {
            const auto graph = attempt([&] { return part.catalog->graph(); });
            if (!graph)
                continue;
            for (const Layer& layer : (*graph)->layers) {
                if (&part == &state.parts.front())
                    m_layers.insert(layer.name, m_layers.size());
                for (const std::size_t weight : layer.weights)
                    m_weights.insert({part.name, part.catalog->tensors[weight].name}, m_weights.size());
            }
        }
    }

    /// Negative for a dump that is named after no layer of the main part.
    qsizetype placeOfDump(const TensorAddress& dump) const { return m_layers.value(dump.part, -1); }
    /// What belongs to no layer comes last.
    qsizetype placeOfWeight(const TensorAddress& weight) const
    {
        return m_weights.value({weight.part, weight.name}, m_weights.size());
    }

private:
    QHash<QString, qsizetype> m_layers;
    QHash<std::pair<QString, QString>, qsizetype> m_weights;
};

/// Activations are dumped as the model runs, so their files' times give the layers' order. Copying a folder
/// gives them other times, which shows: the dumps of one step are then not all later than those before.
bool sortByWriteTime(Group& dumps, const Run& run)
{
    std::map<std::int64_t, Finding> byTime;
    auto endOfStepBefore = std::numeric_limits<std::int64_t>::min();
    for (const Finding& dump : dumps) {
        const Part& part = *run.findPart(dump.tensor->part);
        const Checkpoint* file = &part.nearest(dump.step);
        if (file == part.checkpoints.data())
            return false;
        endOfStepBefore = std::max(endOfStepBefore, std::prev(file)->modified);
        byTime.emplace(file->modified, dump);
    }
    if (byTime.size() < dumps.size() || byTime.begin()->first <= endOfStepBefore)
        return false;
    std::ranges::transform(byTime, dumps.begin(), [](const auto& timed) { return timed.second; });
    return true;
}

/// False if nothing tells their order.
bool sortDumps(Group& dumps, const Run& run, const ModelOrder& order)
{
    const auto placeOf = [&](const Finding& dump) { return order.placeOfDump(*dump.tensor); };
    if (std::ranges::any_of(dumps, [&](const Finding& dump) { return placeOf(dump) < 0; }))
        return sortByWriteTime(dumps, run);
    std::ranges::stable_sort(dumps, {}, placeOf);
    return true;
}

bool isOnDump(const Finding& finding, const Run& run)
{
    return run.findPart(finding.tensor->part)->kind == Part::Kind::Array;
}

bool isNanInDumps(const Group& group, const Run& run)
{
    return group.front().kind == Finding::Kind::Nonfinite && group.front().step
        && std::ranges::all_of(group, [&](const Finding& finding) { return isOnDump(finding, run); });
}

/// Masked scores hold -inf from the start, and have not failed.
bool hasTurned(const Finding& dump, const Run& run)
{
    return dump.step != run.findPart(dump.tensor->part)->checkpoints.front().step;
}

/// One step after a NaN has reached the weights, the first layer puts one out too. It must not pass for the
/// origin.
void doubtLateCaptures(Finding& finding, const std::vector<Group>& groups, const Run& run)
{
    const Finding* earliest = &finding;
    for (const Group& group : groups) {
        const Finding& other = group.front();
        if (isNanInDumps(group, run) && hasTurned(other, run) && other.unit == finding.unit
            && other.step < earliest->step)
            earliest = &other;
    }
    const auto isWatchedByThen = [&](const Part& part) {
        const std::optional<Step> first = part.checkpoints.front().step;
        return part.kind == Part::Kind::Array && first && first <= finding.step;
    };
    if (earliest != &finding) {
        finding.title = Text::tr("%1 fails later").arg(finding.label);
        finding.message +=
            Text::tr("; other captures failed before, at %1").arg(stepText(earliest->step, earliest->unit));
    } else if (!finding.related.isEmpty()
               && std::ranges::count_if(run.parts, isWatchedByThen) == finding.related.size() + 1) {
        finding.title = Text::tr("Every capture holds NaN or Inf");
        finding.message +=
            Text::tr("; that is every capture, so it may have begun in an earlier layer or step");
    } else {
        finding.isOrigin = hasTurned(finding, run);
    }
}

Finding folded(Group group, const Run& run, const ModelOrder& order)
{
    const auto isDump = [&](const Finding& finding) { return isOnDump(finding, run); };
    QString also = Text::tr("; also %1");
    if (group.size() > 1 && group.front().kind == Finding::Kind::Nonfinite
        && std::ranges::all_of(group, isDump)) {
        also = sortDumps(group, run, order) ? Text::tr("; also, later in the model, %1")
                                            : Text::tr("; also %1, in no known order");
    } else {
        std::ranges::stable_sort(group, {}, [&](const Finding& finding) {
            return std::pair(isDump(finding), order.placeOfWeight(*finding.tensor));
        });
    }

    Finding& first = group.front();
    for (const Finding& other : std::span(group).subspan(1)) {
        first.related << other.name;
        first.relatedLabels << other.label;
    }
    if (!first.related.isEmpty())
        first.message += also.arg(shortList(first.relatedLabels));
    return std::move(first);
}

} // namespace

std::vector<Finding> groupedByStep(std::vector<Finding> findings, const Run& run, const RunState& newest)
{
    std::vector<Group> groups;
    for (Finding& finding : findings) {
        auto group = std::ranges::find_if(groups, [&](const Group& others) {
            const Finding& other = others.front();
            return other.kind == finding.kind && other.severity == finding.severity
                && other.step == finding.step
                && countAlike(*run.findPart(other.tensor->part), *run.findPart(finding.tensor->part));
        });
        if (group == groups.end())
            group = groups.emplace(groups.end());
        group->push_back(std::move(finding));
    }

    const ModelOrder order(newest);
    std::vector<Finding> result;
    result.reserve(groups.size());
    for (const Group& group : groups) {
        result.push_back(folded(group, run, order));
        if (isNanInDumps(group, run))
            doubtLateCaptures(result.back(), groups, run);
    }
    return result;
}

} // namespace tensorscope
