#include "views/common/Elision.h"

#include <QWidget>

namespace tensorscope {

QString elidedAmong(const NameSet& names, const QString& name, const QFont& font, double width)
{
    const QFontMetricsF metrics(font);
    // A very long text need not be measured.
    return names.shortened(name, [&](const QString& text) {
        return double(text.size()) <= width && metrics.horizontalAdvance(text) <= width;
    });
}

void NameDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const auto* names = index.data(namesRole).value<const NameSet*>();
    if (!names)
        return QStyledItemDelegate::paint(painter, option, index);

    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    const QStyle& style = *cell.widget->style();
    const int margin = style.pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, cell.widget) + 1;
    const int room =
        style.subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget).width() - 2 * margin;
    cell.text = elidedAmong(*names, cell.text, cell.font, room);
    style.drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
}

} // namespace tensorscope
