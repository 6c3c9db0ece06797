#include "model/catalog/SlotMatching.h"

#include "model/catalog/ModelOrder.h"
#include "model/catalog/OptimizerSlots.h"
#include "model/core/Numbers.h"
#include "model/graph/Graph.h"

#include <QRegularExpression>
#include <QSet>

#include <numeric>

namespace tensorscope {
namespace {

using Parameters = std::vector<const TensorEntry*>;
/// By a parameter's number: its shape, or null where no slot shows it.
using SlotShapes = std::vector<std::pair<std::int64_t, const Shape*>>;
using Matches = std::map<std::int64_t, const TensorEntry*>;

std::optional<std::pair<SlotName, std::int64_t>> numberedSlot(const TensorEntry& entry)
{
    const bool isBare = entry.role == Role::Optimizer && entry.label.isEmpty();
    const std::optional<SlotName> name = isBare ? slotNameOf(entry.name) : std::nullopt;
    const std::optional<std::int64_t> number = name ? parseInteger(name->parameter) : std::nullopt;
    return number ? std::optional(std::pair(*name, *number)) : std::nullopt;
}

/// A counter does not, and neither do Adafactor's rows and columns.
bool hasParameterShape(const QString& slot)
{
    static const QSet<QString> slotNames{"exp_avg", "exp_avg_sq", "momentum_buffer", "square_avg", "sum",
                                         "exp_inf", "state1",     "variance",        "ax",         "prev"};
    return slotNames.contains(slot);
}

/// What an optimizer may have been given: each trainable weight once, and no moving average.
Parameters trainedParameters(const Catalog& model, const std::vector<std::size_t>& order)
{
    static const QRegularExpression average("(^|[_./])(ema|swa)[_./]",
                                            QRegularExpression::CaseInsensitiveOption);
    Parameters parameters;
    QSet<QString> storages;
    for (const std::size_t index : order) {
        const TensorEntry& entry = model.tensors[index];
        if (entry.role != Role::Trainable || isInteger(entry.tensor.dtype()) || entry.name.contains(average)
            || storages.contains(entry.storage))
            continue;
        if (!entry.storage.isEmpty())
            storages.insert(entry.storage);
        parameters.push_back(&entry);
    }
    return parameters;
}

/// Each slot's first possible parameter, if all of them fit in order; else nothing.
template <class Slots, class Candidates>
Parameters earliestFits(const Slots& shapes, const Candidates& parameters)
{
    Parameters fits;
    auto next = parameters.begin();
    for (const auto& slot : shapes) {
        next = std::find_if(next, parameters.end(), [&](const TensorEntry* entry) {
            return !slot.second || entry->tensor.shape() == *slot.second;
        });
        if (next == parameters.end())
            return {};
        fits.push_back(*next++);
    }
    return fits;
}

/// A slot is settled if it gets the same parameter from the front as from the back.
void matchInOrder(SlotShapes group, const Parameters& parameters, Matches& matches)
{
    QSet<const TensorEntry*> ofOthers;
    for (const auto& [number, parameter] : matches) {
        if (!group.empty() && (number < group.front().first || number > group.back().first))
            ofOthers.insert(parameter);
    }
    Parameters free = parameters;
    std::erase_if(free, [&](const TensorEntry* entry) { return ofOthers.contains(entry); });

    Parameters earliest = earliestFits(group, free);
    if (earliest.empty()) {
        // Those that were never updated may be frozen, and so not count as trainable.
        std::erase_if(group, [](const auto& slot) { return !slot.second; });
        earliest = earliestFits(group, free);
    }
    const Parameters latest =
        earliestFits(SlotShapes(group.rbegin(), group.rend()), Parameters(free.rbegin(), free.rend()));
    for (std::size_t index = 0; index < earliest.size(); ++index) {
        if (earliest[index] == latest[earliest.size() - 1 - index])
            matches[group[index].first] = earliest[index];
    }
}

Matches matchLoneShapes(const std::map<std::int64_t, const Shape*>& shapes, const Parameters& parameters)
{
    std::map<Shape, std::pair<std::vector<std::int64_t>, Parameters>> holders;
    for (const auto& [number, shape] : shapes)
        holders[*shape].first.push_back(number);
    for (const TensorEntry* entry : parameters)
        holders[entry->tensor.shape()].second.push_back(entry);
    Matches matches;
    for (const auto& [shape, own] : holders) {
        if (own.first.size() == 1 && own.second.size() == 1)
            matches[own.first.front()] = own.second.front();
    }
    return matches;
}

/// What one group settles may settle another, so they are gone through twice.
void matchGroups(const std::vector<ParameterGroup>& groups,
                 const std::map<std::int64_t, const Shape*>& shapes, const Parameters& parameters,
                 Matches& matches)
{
    constexpr std::size_t mostGroups = 64;
    for (int round = 0; round < 2 && groups.size() <= mostGroups; ++round) {
        for (const ParameterGroup& group : groups) {
            SlotShapes own;
            // The count is the file's word, and the model may not have that many.
            const bool listsAll = group.count <= std::ssize(parameters);
            for (std::int64_t number = group.first; listsAll && group.holds(number); ++number)
                own.emplace_back(number, shapes.contains(number) ? shapes.at(number) : nullptr);
            for (auto slot = shapes.lower_bound(group.first);
                 !listsAll && slot != shapes.end() && group.holds(slot->first); ++slot)
                own.emplace_back(*slot);
            matchInOrder(std::move(own), parameters, matches);
        }
    }
}

} // namespace

bool hasNumberedSlots(const Catalog& catalog)
{
    return std::ranges::any_of(catalog.tensors,
                               [](const TensorEntry& entry) { return bool(numberedSlot(entry)); });
}

void nameNumberedSlots(Catalog& state, const Catalog& model,
                       const std::optional<std::vector<std::size_t>>& order)
{
    std::vector<std::size_t> anyOrder(model.tensors.size());
    std::iota(anyOrder.begin(), anyOrder.end(), 0);
    const Parameters parameters = trainedParameters(model, order.value_or(anyOrder));
    // `model/fc.weight` is `fc.weight`, unless the file has two such.
    const auto bareName = [](const TensorEntry* entry) { return entry->name.section('/', -1); };
    QHash<QString, int> uses;
    for (const TensorEntry* entry : parameters)
        ++uses[bareName(entry)];

    std::map<QString, std::map<std::int64_t, const Shape*>> shapes;
    for (const TensorEntry& entry : state.tensors) {
        if (const auto slot = numberedSlot(entry); slot && hasParameterShape(slot->first.slot))
            shapes[slot->first.optimizer][slot->second] = &entry.tensor.shape();
    }
    constexpr std::size_t mostOptimizers = 16;
    if (shapes.size() > mostOptimizers)
        return;
    std::map<QString, Matches> matches;
    for (const auto& [optimizer, own] : shapes) {
        matches[optimizer] = matchLoneShapes(own, parameters);
        if (order)
            matchGroups(parameterGroupsOf(state, optimizer), own, parameters, matches[optimizer]);
    }
    for (TensorEntry& entry : state.tensors) {
        const auto slot = numberedSlot(entry);
        if (const TensorEntry* parameter = slot ? matches[slot->first.optimizer][slot->second] : nullptr)
            entry.label =
                slot->first.nameFor(uses[bareName(parameter)] == 1 ? bareName(parameter) : parameter->name);
    }
}

void nameListedSlots(Catalog& catalog, const Task& task)
{
    const QString prefix = "optimizer/vars/";
    std::map<std::int64_t, TensorEntry*> byNumber;
    for (TensorEntry& entry : catalog.tensors) {
        if (entry.role == Role::Optimizer && entry.name.startsWith(prefix) && entry.tensor.rank() > 0)
            byNumber[parseInteger(QStringView(entry.name).sliced(prefix.size())).value_or(-1)] = &entry;
    }
    const auto order = byNumber.empty() ? std::nullopt : storedOrder(catalog, task);
    const Parameters parameters = order ? trainedParameters(catalog, *order) : Parameters();
    if (parameters.empty() || byNumber.size() % parameters.size() != 0 || catalog.graph(task)->layers.empty())
        return;

    // Adam lists a weight's two slots together, and RMSprop lists one kind of slot after the other.
    std::vector<TensorEntry*> listed;
    listed.reserve(byNumber.size());
    for (const auto& [number, entry] : byNumber)
        listed.push_back(entry);
    const std::size_t each = listed.size() / parameters.size();
    const auto slotAt = [&](bool isTogether, std::size_t parameter, std::size_t slot) {
        return listed[isTogether ? parameter * each + slot : slot * parameters.size() + parameter];
    };
    const auto fits = [&](bool isTogether) {
        for (std::size_t index = 0; index < listed.size(); ++index) {
            if (slotAt(isTogether, index / each, index % each)->tensor.shape()
                != parameters[index / each]->tensor.shape())
                return false;
        }
        return true;
    };
    const bool isTogether = fits(true);
    if (each == 1 ? !isTogether : isTogether == fits(false))
        return;
    for (std::size_t index = 0; index < listed.size(); ++index) {
        const TensorEntry& parameter = *parameters[index / each];
        slotAt(isTogether, index / each, index % each)->label =
            prefix + (parameter.label.isEmpty() ? parameter.name : parameter.label) + "/slot_"
            + QString::number(index % each);
    }
}

} // namespace tensorscope
