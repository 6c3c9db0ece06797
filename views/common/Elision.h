#pragma once

#include "model/core/NameSet.h"

#include <QStyledItemDelegate>

// Names that are too long for their room, shortened so that they still differ.
namespace tensorscope {

QString elidedAmong(const NameSet& names, const QString& name, const QFont& font, double width);

/// A model gives the `const NameSet*` that a cell's text is one of.
inline constexpr int namesRole = Qt::UserRole + 100;

/// A combo box has the same as a property.
inline constexpr auto namesProperty = "names";

/// It elides the cells that have a `namesRole` among those names.
class NameDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace tensorscope
