#include "views/pages/curves/sweep/SweepPane.h"

#include "model/core/Numbers.h"

namespace tensorscope {

SweepPane::SweepPane(PageState& state)
    : m_state(state)
    , m_tabs(tabBar(Text::tr("Views of the runs"),
                    {Text::tr("Table"), Text::tr("Parallel coordinates"), Text::tr("Scatter")},
                    [&state](int tab) {
                        state.edit([tab](CurveSpec& spec) { spec.sweep.view = SweepOptions::View(tab); });
                    }))
{
    m_note->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QToolButton* exporting =
        flatButton(Text::tr("Export…"), Text::tr("As a figure, or as CSV, Markdown or LaTeX"),
                   [&state] { state.view.exportFigures(); });
    setLayout(vbox(
        {hbox({m_tabs, {m_note, 1}, exporting}, {6, 0, 10, 0}, 10), divider(), {m_table, 1}, {m_plot, 1}}));
    m_plot->hide();
    connect(m_table, &RunTableView::reshaped, this, &SweepPane::limitHeight);
}

void SweepPane::refresh()
{
    const SweepOptions::View view = m_state.spec.sweep.view;
    const bool isTable = view == SweepOptions::View::Table;
    showTabs(*m_tabs, int(view),
             [&](int tab) { return tab == 0 || !isTable || !m_state.hparams->swept.isEmpty(); });
    (isTable ? static_cast<QWidget*>(m_plot) : m_table)->hide();
    (isTable ? static_cast<QWidget*>(m_table) : m_plot)->show();
    limitHeight();
    if (isTable)
        m_table->refresh();
    else
        m_plot->refresh();

    if (m_state.runs->size() < m_state.all->size())
        m_note->setText(
            Text::tr("%1 of %2 runs")
                .arg(groupedText(std::ssize(*m_state.runs)), groupedText(std::ssize(*m_state.all))));
    else if (isTable)
        m_note->clear();
    else
        m_note->setText(view == SweepOptions::View::Parallel ? Text::tr("Drag along an axis to choose runs")
                                                             : Text::tr("Drag a box to choose runs"));
}

/// A short table leaves the room to the charts below it.
void SweepPane::limitHeight()
{
    setMaximumHeight(m_table->isHidden() ? QWIDGETSIZE_MAX
                                         : m_tabs->sizeHint().height() + m_table->fullHeight());
}

bool SweepPane::copyRows() const
{
    if (m_table->isVisible())
        m_table->copyRows();
    return m_table->isVisible();
}

} // namespace tensorscope
