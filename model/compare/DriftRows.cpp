#include "model/compare/DriftRows.h"

#include "model/catalog/ModelOrder.h"
#include "model/catalog/OptimizerSlots.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

bool namesGradient(const QString& name)
{
    static const QRegularExpression gradient("(?<![a-z])grad(ient)?s?(?![a-z])",
                                             QRegularExpression::CaseInsensitiveOption);
    return name.contains(u"grad", Qt::CaseInsensitive) && name.contains(gradient);
}

DriftRole useOf(const DriftRow& row, Part::Kind kind)
{
    if (row.role == Role::Optimizer || (kind == Part::Kind::TrainingState && row.role == Role::Other))
        return DriftRole::Optimizer;
    if (namesGradient(row.address.part) || namesGradient(row.address.name))
        return DriftRole::Gradients;
    if (kind == Part::Kind::Array)
        return DriftRole::Activations;
    return row.role == Role::Trainable ? DriftRole::Weights : DriftRole::Buffers;
}

/// For each module of the model, with no holder before it, the place of its last weight.
QHash<QString, std::size_t> modulePlaces(const Catalog& model, const Task& task)
{
    QHash<QString, std::size_t> places;
    std::size_t place = 0;
    for (const std::size_t index : modelOrder(model, task)) {
        const TensorEntry& entry = model.tensors[index];
        const QString name = entry.label.isEmpty() ? entry.name.section('/', -1) : entry.label;
        ++place;
        for (qsizetype end = 1; entry.isParameter() && end <= name.size(); ++end) {
            if (end == name.size() || name[end] == '.' || name[end] == '/')
                places[name.first(end)] = place;
        }
    }
    return places;
}

} // namespace

void describeRow(DriftRow& row, Part::Kind kind)
{
    row.use = useOf(row, kind);
    // Slots fold by their parameter's block, each kind by itself.
    const std::optional<SlotName> slot = row.role == Role::Optimizer ? slotNameOf(row.label) : std::nullopt;
    const QString name = slot ? slot->parameter : row.label;
    // A part's name may hold a number too, and a capture may be a whole block.
    const bool isCapture = row.address.name.isEmpty();
    const qsizetype start =
        slot || isCapture || row.name == row.address.name ? 0 : row.address.part.size() + 1;
    const auto [block, inner] = blockNameOf(name.sliced(start) + (isCapture ? "." : ""));
    const qsizetype lastSeparator = std::max(name.lastIndexOf('.'), name.lastIndexOf('/'));
    const qsizetype end = !block.isEmpty()                       ? start + block.size()
                        : isCapture || lastSeparator < start + 1 ? name.size()
                                                                 : lastSeparator;
    row.block = slot ? slot->nameFor(name.first(end)) : name.first(end);
    row.inner = name.mid(end + 1);
}

bool fitsFilter(const DriftRow& row, const QString& filter)
{
    return matchesFilter(row.name, filter) || matchesFilter(row.label, filter);
}

void arrangeParts(std::vector<const Part*>& parts, const RunState& newest, const Task& task)
{
    static const QRegularExpression gradient("^grad(ient)?s?[./_]|[./_]grad(ient)?s?$");
    const bool hasCaptures = std::ranges::count(parts, Part::Kind::Array, &Part::kind) > 1;
    const QHash<QString, std::size_t> places = hasCaptures && !newest.parts.empty()
                                                 ? modulePlaces(*newest.parts.front().catalog, task)
                                                 : QHash<QString, std::size_t>();
    std::ranges::stable_sort(parts, NaturalOrder(), &Part::name);
    // A module with no weights stays after its neighbour by name, and a block comes after what is in it.
    std::map<const Part*, std::tuple<Part::Kind, bool, std::size_t, qsizetype>> keys;
    std::pair<std::size_t, qsizetype> place;
    for (const Part* part : parts) {
        if (part->kind != Part::Kind::Array) {
            keys[part] = {part->kind, false, 0, 0};
            continue;
        }
        if (const QString module = QString(part->name).remove(gradient); places.contains(module))
            place = {places[module], -module.size()};
        keys[part] = {part->kind, namesGradient(part->name), place.first, place.second};
    }
    std::ranges::stable_sort(parts, {}, [&](const Part* part) { return keys[part]; });
}

} // namespace tensorscope
