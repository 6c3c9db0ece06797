#include "model/tensor/AxisLabels.h"

#include <algorithm>

namespace tensorscope {

QString AxisLabel::name() const
{
    static const QStringList names{{},
                                   Text::tr("batch"),
                                   Text::tr("token"),
                                   Text::tr("query"),
                                   Text::tr("key"),
                                   Text::tr("head"),
                                   Text::tr("feature"),
                                   Text::tr("channel"),
                                   Text::tr("y"),
                                   Text::tr("x")};
    return names[int(meaning)];
}

QString AxisLabel::itemAt(std::int64_t index) const
{
    return items.isEmpty() ? QString::number(index) : items[index];
}

bool hasItems(const AxisLabels& labels)
{
    return std::ranges::any_of(labels, [](const AxisLabel& label) { return !label.items.isEmpty(); });
}

AxisLabels slicedLabels(const AxisLabels& labels, const Shape& shape, const QString& slice)
{
    if (labels.empty() || slice.isEmpty())
        return labels;
    const auto [region, dropped] = parseSlice(slice, shape);
    AxisLabels kept;
    for (std::size_t axis = 0; axis < labels.size(); ++axis) {
        if (dropped[axis])
            continue;
        const AxisLabel& whole = labels[axis];
        const AxisRange& range = region[axis];
        const bool isSide = whole.meaning == AxisMeaning::Height || whole.meaning == AxisMeaning::Width;
        AxisLabel part{isSide && range != AxisRange{0, shape[axis]} ? AxisMeaning::Unknown : whole.meaning};
        for (std::int64_t index = 0; !whole.items.isEmpty() && index < range.count; ++index)
            part.items << whole.items[range.start + index * range.step];
        kept.push_back(part);
    }
    return kept;
}

QString visibleToken(const QString& token)
{
    const bool isBlank = token.trimmed().isEmpty();
    QString shown;
    for (const QChar character : token) {
        if (character == '\n')
            shown += "\\n";
        else if (character == '\t')
            shown += "\\t";
        else if (character.category() == QChar::Other_Control)
            shown += QString("\\x%1").arg(int(character.unicode()), 2, 16, QChar('0'));
        else
            shown += isBlank ? QChar(u'␣') : character;
    }
    return shown;
}

} // namespace tensorscope
