#pragma once

#include "model/core/Feed.h"
#include "model/curves/RunTable.h"
#include "views/pages/curves/PageState.h"

#include <QTableView>

namespace tensorscope {

class RunTableModel;

/// The table of runs. It lists hidden runs too: its selected rows are the runs that are shown.
class RunTableView : public QTableView {
    Q_OBJECT

public:
    explicit RunTableView(PageState& state);

    void refresh();
    /// The selected rows, or all, with tabs between the cells.
    QString selectedText() const;

private:
    struct Request {
        ShownRuns runs;
        QStringList tags;
        QStringList reversedTags;
        bool showsOnlyDiffering = false;

        bool operator==(const Request&) const = default;
    };

    void display(RunTable table);
    void selectShownRuns();
    void showSelectedRuns();

    PageState& m_state;
    RunTableModel* m_model;
    Feed<Request> m_feed{m_state.view.activity, tr("Listing runs"), FeedPace::AfterDelivery};
    bool m_isFollowing = false;
};

} // namespace tensorscope
