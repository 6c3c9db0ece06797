#pragma once

#include "app/tree/SourceTreeModel.h"

#include <QStyledItemDelegate>

namespace tensorscope {

/// Draws a row's name, its detail at the right, and a run's check box in the run's colour.
class TreeDelegate : public QStyledItemDelegate {
public:
    TreeDelegate(const ViewContext& context, const SourceTreeModel& model, QObject* parent);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    int colorOf(const RunAddress& run) const;

    const ViewContext& m_context;
    const SourceTreeModel& m_model;
    /// What grouping has made of the runs' colours; it is worked out when a row is next drawn.
    mutable std::map<RunAddress, int> m_groupColors;
    QStringList m_groupKeys;
    std::map<RunAddress, int> m_chosenColors;
};

} // namespace tensorscope
