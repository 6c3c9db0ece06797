#include "model/catalog/OptimizerSlots.h"

#include <QRegularExpression>

namespace tensorscope {

std::optional<SlotName> slotNameOf(const QString& name)
{
    constexpr QStringView key = u"state/";
    const qsizetype slot = name.lastIndexOf('/') + 1;
    const qsizetype state =
        QStringView(name).first(std::max<qsizetype>(slot - 2, 0)).lastIndexOf(u"/state/") + 1;
    if ((state == 0 && !name.startsWith(key)) || slot < state + key.size() + 2)
        return std::nullopt;
    const qsizetype parameter = state + key.size();
    return SlotName{name.first(state), name.sliced(parameter, slot - 1 - parameter), name.sliced(slot)};
}

std::vector<ParameterGroup> parameterGroupsOf(const Catalog& catalog, const QString& optimizer)
{
    // PyTorch numbers the parameters one after another. A long list is kept as its start and its length.
    static const QRegularExpression list(R"(^\[(\d{1,9})(?:, \d{1,9})*(?:, … \D*(\d{1,9})\D*)?\]$)");
    std::vector<ParameterGroup> groups;
    while (true) {
        ParameterGroup group{optimizer + "param_groups/" + QString::number(groups.size()) + '/'};
        const auto found = catalog.metadata.find(group.prefix + "params");
        if (found == catalog.metadata.end())
            return groups;
        const QString text = propertyText(found->second);
        if (const QRegularExpressionMatch match = list.match(text); match.hasMatch()) {
            group.first = match.captured(1).toLongLong();
            group.count = match.capturedLength(2) > 0 ? match.captured(2).toLongLong() : text.count(',') + 1;
        }
        groups.push_back(std::move(group));
    }
}

} // namespace tensorscope
