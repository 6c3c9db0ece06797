#include "views/pages/layers/OverviewView.h"

#include "views/activations/OverviewRecipe.h"

namespace tensorscope {

OverviewView::OverviewView(Activity& activity)
    : ReportView(tr("Overview"))
    , m_feed(activity, tr("Running all layers"), FeedPace::AfterDelivery)
{
    showHint(tr("Running the model…"), {});
}

void OverviewView::follow(const RunRequest& request)
{
    const auto work = [request](const Task& task) {
        return std::make_shared<const LayerReport>(overviewReport(overviewOf(request, task), request));
    };
    if (!request.isWaitingForInput())
        m_feed.want(request, work, std::bind_front(&ReportView::setReport, this));
}

} // namespace tensorscope
