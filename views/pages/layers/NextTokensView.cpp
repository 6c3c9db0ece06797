#include "views/pages/layers/NextTokensView.h"

#include "views/activations/NextTokensRecipe.h"
#include "views/common/Widgets.h"

namespace tensorscope {

NextTokensView::NextTokensView(Activity& activity)
    : m_feed(activity, tr("Running the model"), FeedPace::AfterDelivery)
{
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setWidget(m_plot);
    m_plot->setAccessibleName(tr("Next tokens"));
    m_plot->setBackgroundRole(QPalette::Base);
    m_plot->setFigure({}, tr("Running the model…"));
}

void NextTokensView::follow(const RunRequest& request, const ActivationSpec& spec)
{
    if (request.isWaitingForInput())
        return;
    const auto work = [request, spec](const Task& task) {
        return std::make_shared<const NextTokens>(nextTokensOf(request, spec, task));
    };
    const auto accept = [this, request](const Result<std::shared_ptr<const NextTokens>>& next) {
        constexpr QSize smallestCell(70, 18);
        constexpr QSize frame(140, 100);
        m_shown = next.value_or(nullptr);
        if (!next) {
            m_plot->setMinimumSize(0, 0);
            return m_plot->setFigure({}, sentence(next.error()));
        }
        m_plot->setMinimumSize(frame
                               + QSize(smallestCell.width() * int(m_shown->blocks.front().guesses.size()),
                                       smallestCell.height() * int(m_shown->blocks.size())));
        m_plot->setFigure(nextTokensFigure(m_shown, request.checkpoint));
        emit tokensChanged(m_shown->tokens, m_shown->position);
    };
    m_feed.want({request, spec.forView(ActivationSpec::View::NextTokens)}, work, accept);
}

} // namespace tensorscope
