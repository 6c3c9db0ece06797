#pragma once

#include "model/compare/Parting.h"
#include "views/activations/InputBar.h"
#include "views/activations/ReportView.h"

namespace tensorscope {

/// A and B on one input, layer by layer. A click on a layer turns to its output.
class PartingView : public QWidget {
    Q_OBJECT

public:
    explicit PartingView(ViewContext& context);

    /// Finds out whether the sides can run, and says so with offerChanged(). The view need not be up.
    void probe(const Sides& sides);
    bool isOffered() const;
    void follow(const Sides& sides);
    void pause() { m_feed.pause(); }
    void forget();

    InputBar& input() const { return *m_input; }

signals:
    void offerChanged();

private:
    void openRow(int row);

    ViewContext& m_context;
    ReportView* m_report = new ReportView(tr("Outputs of A and B"));
    InputBar* m_input = new InputBar(m_context);
    Feed<RunPair> m_feed{m_context.activity, tr("Running both models"), FeedPace::AfterDelivery};
    Sides m_sides;
    /// The rows from here on are layers that only B has.
    int m_firstOfB = 0;
};

} // namespace tensorscope
