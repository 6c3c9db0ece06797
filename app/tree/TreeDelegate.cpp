#include "app/tree/TreeDelegate.h"

#include "model/curves/CurveSpec.h"
#include "model/curves/ShownRuns.h"
#include "views/common/Elision.h"
#include "views/common/Theme.h"

#include <QPainter>
#include <QWidget>

namespace tensorscope {
namespace {

void paintRunBox(QPainter& painter, const QRectF& box, const QColor& color, bool isChecked,
                 const Theme& theme)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.5));
    painter.setBrush(isChecked ? color : Qt::transparent);
    painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), 3, 3);
    if (!isChecked)
        return;
    painter.setPen(QPen(theme.canvas, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(
        QPolygonF{QPointF(-3, 0.2), QPointF(-1, 2.3), QPointF(3, -2.3)}.translated(box.center()));
}

} // namespace

TreeDelegate::TreeDelegate(const ViewContext& context, const SourceTreeModel& model, QObject* parent)
    : QStyledItemDelegate(parent)
    , m_context(context)
    , m_model(model)
{
    const auto follow = [this] {
        const Workspace& workspace = m_context.workspace();
        const QStringList keys = workspace.spec<CurveSpec>().options.groups;
        if (keys != m_groupKeys || workspace.chosenColors != m_chosenColors)
            m_groupColors.clear();
        m_groupKeys = keys;
        m_chosenColors = workspace.chosenColors;
    };
    follow();
    connect(&context.session, &Session::changed, this, follow);
    connect(&context.store, &Store::changed, this, [this] { m_groupColors.clear(); });
}

int TreeDelegate::colorOf(const RunAddress& run) const
{
    const Workspace& workspace = m_context.workspace();
    if (m_groupKeys.isEmpty())
        return workspace.colorIndex(run);
    if (m_groupColors.empty()) {
        for (const ShownRun& shown : allRuns(m_context.snapshot(), workspace))
            m_groupColors[shown.address] = shown.color;
    }
    return m_groupColors.contains(run) ? m_groupColors.at(run) : 0;
}

void TreeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const
{
    const TreeItem& item = m_model.itemAt(index);
    const Theme& theme = Theme::of(option.widget);
    QStyleOptionViewItem styled = option;
    initStyleOption(&styled, index);
    const QStyle* style = option.widget->style();
    style->drawPrimitive(QStyle::PE_PanelItemViewItem, &styled, painter, option.widget);

    painter->save();
    if (item.hasCurves) {
        const QRect box =
            style->subElementRect(QStyle::SE_ItemViewItemCheckIndicator, &styled, option.widget);
        const QColor color = theme.runColor(colorOf(item.address.runAddress()));
        paintRunBox(*painter, box, color, styled.checkState == Qt::Checked, theme);
    }

    QRect area =
        style->subElementRect(QStyle::SE_ItemViewItemText, &styled, option.widget).adjusted(2, 0, -8, 0);
    painter->setFont(figureFont(11));
    painter->setPen(theme.mutedText);
    const QString detail = painter->fontMetrics().elidedText(item.detail, Qt::ElideRight, area.width() / 2);
    painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine, detail);
    area.setRight(area.right() - painter->fontMetrics().horizontalAdvance(detail) - 4);

    painter->setFont(figureFont(13, item.kind == TreeItem::Kind::Source ? QFont::DemiBold : QFont::Normal));
    const bool isQuiet = item.kind == TreeItem::Kind::Note || item.kind == TreeItem::Kind::PassedOver;
    painter->setPen(item.isProblem ? theme.error : isQuiet ? theme.mutedText : theme.text);
    painter->drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                      elidedAmong(m_model.textsAround(index), item.text, painter->font(), area.width()));
    painter->restore();
}

} // namespace tensorscope
