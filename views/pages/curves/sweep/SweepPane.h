#pragma once

#include "views/pages/curves/sweep/RunTableView.h"
#include "views/pages/curves/sweep/SweepPlot.h"

namespace tensorscope {

/// The upper part of the Runs tab: the table, the parallel coordinates or the scatter chart.
class SweepPane : public QWidget {
public:
    explicit SweepPane(PageState& state);

    void refresh();
    bool isWorking() const { return isVisible() && (m_table->isListing() || m_plot->isDrawing()); }
    /// Returns false if the table is not on show.
    bool copyRows() const;

private:
    void limitHeight();

    PageState& m_state;
    QTabBar* m_tabs;
    QLabel* m_note = elidedNote();
    RunTableView* m_table = new RunTableView(m_state);
    SweepPlot* m_plot = new SweepPlot(m_state);
};

} // namespace tensorscope
