#pragma once

#include "views/activations/LayerReport.h"
#include "views/common/Banner.h"
#include "views/common/Tables.h"
#include "views/common/Widgets.h"
#include "views/plot/PlotWidget.h"

namespace tensorscope {

/// Shows a LayerReport: its finding, its chart and its table. A click in either asks for that layer.
class ReportView : public QStackedWidget {
    Q_OBJECT

public:
    /// `name` is for screen readers and tests.
    explicit ReportView(const QString& name);

    void setReport(const Result<LayerReportPointer>& report);
    /// In place of a report.
    void showHint(const QString& heading, const QString& hint);
    /// Null while there is none.
    const LayerReportPointer& report() const { return m_report; }

signals:
    /// A row of the report's table.
    void rowAsked(int row);
    void readout(const QString& text);

private:
    class Rows;

    void showChart();
    void fitColumns();
    std::optional<int> layerAt(QPointF position) const;
    void hover(std::optional<int> layer);

    LayerReportPointer m_report;
    std::optional<int> m_hovered;
    Rows* m_rows;
    Banner* m_summary = new Banner;
    PlotWidget* m_chart = new PlotWidget;
    RowTreeView* m_table;
    EmptyState* m_empty = new EmptyState;
};

} // namespace tensorscope
