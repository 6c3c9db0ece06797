#include "views/activations/ReportView.h"

#include "views/plot/PlotGestures.h"

namespace tensorscope {

class ReportView::Rows : public TableModel {
public:
    void show(const LayerReportPointer& report)
    {
        const bool keepsRows = m_report && report && m_report->layers == report->layers;
        const bool hasReset =
            change(report ? report->table.rows.size() : 0, report ? report->table.header.size() : 0,
                   keepsRows, [&] { m_report = report; });
        if (!hasReset)
            announce();
    }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(section);
        return role == Qt::DisplayRole && m_report ? m_report->table.header.value(section) : QVariant();
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid())
            return {};
        const QString text = m_report->table.rows[index.row()].value(index.column());
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(index.column());
        if (role == Qt::ToolTipRole)
            return plainTip(text);
        return role == Qt::DisplayRole ? text : QVariant();
    }

private:
    /// All but the name and the remark are figures.
    int alignmentOf(int column) const
    {
        const bool isText = column == 1 || column + 1 == columnCount();
        return int((isText ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }

    LayerReportPointer m_report;
};

ReportView::ReportView(const QString& name)
    : m_rows(new Rows)
    , m_table(new RowTreeView(name, m_rows))
{
    addWidget(m_empty);
    addWidget(widgetWith(vbox({m_summary, {splitterOf(Qt::Vertical, {m_chart, m_table}, {1000, 1100}), 1}})));
    m_table->setRootIsDecorated(false);
    m_table->header()->setResizeContentsPrecision(200);
    m_table->header()->setMinimumSectionSize(28);
    for (const auto chosen : {&QTreeView::clicked, &QTreeView::activated})
        connect(m_table, chosen, this, [this](const QModelIndex& index) { emit rowAsked(index.row()); });

    m_chart->setAccessibleName(tr("Chart of the layers"));
    m_chart->setMinimumHeight(130);
    m_chart->onOutdated = [this] { showChart(); };
    m_chart->setOverlay([this](QPainter& painter, const QRectF& area, const Theme& theme) {
        if (m_hovered)
            painter.fillRect(
                QRectF(m_chart->placeOf(*m_hovered + 1, 1).x() - 0.5, area.top(), 1, area.height()),
                theme.mutedText);
    });
    auto* gestures = new PlotGestures(m_chart);
    gestures->setWheelTest([](Qt::KeyboardModifiers) { return false; });
    connect(gestures, &PlotGestures::hovered, this, [this](QPointF position) { hover(layerAt(position)); });
    connect(gestures, &PlotGestures::left, this, [this] { hover(std::nullopt); });
    connect(gestures, &PlotGestures::clicked, this, [this](QPointF position) {
        if (const std::optional<int> layer = layerAt(position))
            emit rowAsked(*layer);
    });
}

void ReportView::setReport(const Result<LayerReportPointer>& report)
{
    if (!report)
        return showHint(tr("The layers cannot be run"), sentence(report.error()));
    const bool hasOtherMark = !m_report || m_report->marked != (*report)->marked;
    m_report = *report;
    m_hovered.reset();
    m_summary->showText(m_report->marked ? Banner::Tone::Warning : Banner::Tone::Notice, m_report->summary);
    setCurrentIndex(1);
    m_rows->show(m_report);
    fitColumns();
    if (m_report->marked && hasOtherMark)
        m_table->setCurrentIndex(m_rows->index(int(*m_report->marked), 0));
    showChart();
}

void ReportView::showHint(const QString& heading, const QString& hint)
{
    m_report.reset();
    m_rows->show(nullptr);
    m_chart->setFigure({});
    m_empty->setText(heading, hint);
    setCurrentWidget(m_empty);
}

void ReportView::showChart()
{
    if (m_report)
        m_chart->setFigure(reportFigure(m_report, Theme::of(this), false));
}

void ReportView::fitColumns()
{
    constexpr int widest = 300;
    constexpr int gap = 10;
    const int remarks = m_rows->columnCount() - 1;
    for (int column = 0; column < remarks; ++column) {
        m_table->resizeColumnToContents(column);
        m_table->setColumnWidth(column, std::min(m_table->columnWidth(column) + gap, widest));
    }
}

std::optional<int> ReportView::layerAt(QPointF position) const
{
    if (m_chart->figure().panels.empty())
        return std::nullopt;
    const int layer = qRound(m_chart->xAt(position)) - 1;
    return layer >= 0 && layer < m_report->layers.size() ? std::optional(layer) : std::nullopt;
}

void ReportView::hover(std::optional<int> layer)
{
    if (std::exchange(m_hovered, layer) == layer)
        return;
    m_chart->update();
    if (!layer)
        return emit readout({});
    const QStringList& cells = m_report->table.rows[*layer];
    QStringList facts{m_report->layers[*layer]};
    for (qsizetype column = 2; column + 1 < cells.size(); ++column) {
        if (!cells[column].isEmpty())
            facts << m_report->table.header[column] + ' ' + cells[column];
    }
    emit readout((facts << cells.back()).join("    "));
}

} // namespace tensorscope
