#pragma once

#include "model/core/Feed.h"
#include "model/curves/RunTableSource.h"
#include "views/pages/curves/PageState.h"
#include "views/pages/curves/sweep/RunTableModel.h"

#include <QTableView>

namespace tensorscope {

/// The table of runs. It lists hidden runs too: its selected rows are the runs that are shown.
class RunTableView : public QTableView {
    Q_OBJECT

public:
    explicit RunTableView(PageState& state);

    void refresh();
    bool isListing() const { return m_feed.isRunning(); }
    /// What it takes to show every row.
    int fullHeight() const;
    /// The selected rows, or all, with tabs between the cells.
    void copyRows() const;

signals:
    void reshaped();

private:
    struct Request {
        std::shared_ptr<const ShownRuns> runs;
        CurveSpec spec;
        /// Null unless there are groups, whose means depend on it.
        std::shared_ptr<const std::set<RunAddress>> hidden;

        bool operator==(const Request&) const = default;
    };

    void display(std::shared_ptr<const ShownTable> shown);
    void fitColumns();
    void putIdleColumnsLast();
    void sortBy(int column, Qt::SortOrder order);
    std::vector<std::size_t> chosenRows() const;
    void selectShownRuns();
    void showSelectedRuns();
    void fillMenu(QMenu& menu, int row, int column);

    PageState& m_state;
    RunTableModel* m_model = new RunTableModel(this);
    Feed<Request> m_feed{m_state.view.activity, tr("Listing runs"), FeedPace::AfterDelivery};
    std::shared_ptr<RunTableSource> m_source = std::make_shared<RunTableSource>();
    bool m_isFollowing = false;
};

} // namespace tensorscope
