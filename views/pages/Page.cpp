#include "views/pages/Page.h"

#include <QEvent>

namespace tensorscope {

Page::Page(ViewContext& context)
    : m_context(context)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    // The window may take the panel into its own layout, but it still goes when the page does.
    connect(this, &QObject::destroyed, m_options, [options = m_options] { delete options; });
    connect(&context.store, &Store::changed, this, &Page::scheduleRefresh);
    connect(&context.session, &Session::changed, this, &Page::scheduleRefresh);
}

void Page::scheduleRefresh()
{
    if (!isVisible() || std::exchange(m_isRefreshPending, true))
        return;
    const auto refreshNow = [this] {
        m_isRefreshPending = false;
        if (isVisible())
            refresh();
    };
    QMetaObject::invokeMethod(this, refreshNow, Qt::QueuedConnection);
}

void Page::showEvent(QShowEvent*)
{
    scheduleRefresh();
}

void Page::hideEvent(QHideEvent*)
{
    pause();
}

void Page::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        scheduleRefresh();
}

} // namespace tensorscope
