#pragma once

#include "model/activations/ModelRun.h"
#include "model/core/Feed.h"
#include "views/activations/ReportView.h"

namespace tensorscope {

/// Every layer's output for the input, in a few numbers.
class OverviewView : public ReportView {
    Q_OBJECT

public:
    explicit OverviewView(Activity& activity);

    void follow(const RunRequest& request);
    void pause() { m_feed.pause(); }
    void forget() { m_feed.forget(); }

private:
    Feed<RunRequest> m_feed;
};

} // namespace tensorscope
