#pragma once

#include "model/activations/NextTokens.h"
#include "model/core/Feed.h"
#include "views/plot/PlotWidget.h"

#include <QScrollArea>

namespace tensorscope {

/// The likeliest tokens after each block. It scrolls for a model with more blocks than fit.
class NextTokensView : public QScrollArea {
    Q_OBJECT

public:
    explicit NextTokensView(Activity& activity);

    void follow(const RunRequest& request, const ActivationSpec& spec);
    void pause() { m_feed.pause(); }
    void forget() { m_feed.forget(); }

    /// Null while there are none.
    const std::shared_ptr<const NextTokens>& shown() const { return m_shown; }

signals:
    void tokensChanged(const QStringList& tokens, int position);

private:
    PlotWidget* m_plot = new PlotWidget;
    Feed<std::pair<RunRequest, ActivationSpec>> m_feed;
    std::shared_ptr<const NextTokens> m_shown;
};

} // namespace tensorscope
