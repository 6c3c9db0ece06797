#include "app/window/PageArea.h"

#include "views/common/GlyphButton.h"
#include "views/pages/PageKinds.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QScrollArea>
#include <QWindow>

namespace tensorscope {
namespace {

constexpr int optionsWidth = 252;

/// A click, a key or a drop. What comes in streams is left out, so that one refresh still serves many.
bool isCommand(const QEvent& event)
{
    switch (event.type()) {
    case QEvent::ShortcutOverride:
    case QEvent::KeyPress:
        return !static_cast<const QKeyEvent&>(event).isAutoRepeat();
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonRelease:
    case QEvent::MouseButtonDblClick:
    case QEvent::ContextMenu:
    case QEvent::Drop:
        return true;
    default:
        return false;
    }
}

} // namespace

PageArea::PageArea(ViewContext& context, QWidget* notices)
    : m_context(context)
{
    QStringList titles;
    std::ranges::transform(pageKinds(), std::back_inserter(titles), &PageKind::title);
    m_tabs = tabBar(tr("Pages"), titles, [this](int index) { turnTo(m_context, pageKinds()[index].name); });
    for (int index = 0; index < m_tabs->count(); ++index)
        m_tabs->setTabToolTip(index, tr("%1 (Ctrl+%2)").arg(pageKinds()[index].summary).arg(index + 1));
    QToolButton* exportButton = flatButton(
        tr("Export…"), tr("Save this page's figures or their data (Ctrl+E)"), context.exportFigures);

    m_optionsButton =
        flatButton(tr("Options"), tr("Show or hide this page's options"), [this] { showOptions(); });
    m_optionsButton->setCheckable(true);

    addContextMenu(m_tabs, [this](QMenu& menu, QPoint position) {
        if (const int index = m_tabs->tabAt(position); index >= 0) {
            const PageKind& kind = pageKinds()[index];
            menu.addAction(tr("Keep %1 in View").arg(kind.title),
                           [this, &kind] { pinPage(m_context, kind.name); });
        }
    });

    auto* unpin = new GlyphButton(GlyphButton::Glyph::Close, tr("Close the upper page"));
    connect(unpin, &GlyphButton::clicked, this, [this] { pinPage(m_context, {}); });
    m_pinnedFrame = widgetWith(vbox({hbox({{m_pinnedTitle, 1}, unpin}, {14, 4, 6, 4}), divider()}));
    m_pinnedFrame->hide();

    m_side->setFixedWidth(optionsWidth);
    QLayout* tabRow = hbox({{m_tabs, 1}, m_optionsButton, exportButton}, {6, 0, 6, 0});
    QWidget* lower = widgetWith(hbox({{vbox({tabRow, divider(), notices, {m_pageStack, 1}}), 1}, m_side}));
    m_rows = splitterOf(Qt::Vertical, {m_pinnedFrame, lower}, {1, 1});
    setLayout(vbox({m_rows}));
    connect(&context.session, &Session::changed, this, &PageArea::followWorkspace);
    followWorkspace();
}

void PageArea::showEvent(QShowEvent*)
{
    window()->windowHandle()->installEventFilter(this);
}

/// Input may be ahead of a page's refresh in the queue, and would act on what is gone or is not yet there.
bool PageArea::eventFilter(QObject*, QEvent* event)
{
    if (isCommand(*event)) {
        for (Page* page : {m_pinned, m_current}) {
            if (page)
                QCoreApplication::sendPostedEvents(page, QEvent::MetaCall);
        }
    }
    return false;
}

void PageArea::setOptionsVisible(bool visible)
{
    m_wantsOptions = visible;
    showOptions();
}

void PageArea::showOptions()
{
    constexpr int leastPageWidth = 460;
    const bool isNarrow = width() < leastPageWidth + optionsWidth;
    m_optionsButton->setVisible(m_wantsOptions && isNarrow);
    m_side->setVisible(m_wantsOptions && (!isNarrow || m_optionsButton->isChecked()));
}

bool PageArea::hasRefreshPending() const
{
    return std::ranges::any_of(m_pages,
                               [](const auto& entry) { return entry.second.first->hasRefreshPending(); });
}

QWidgetList PageArea::regions() const
{
    return {m_pinned, m_current, m_optionsStack->currentWidget()};
}

void PageArea::redo()
{
    for (const auto& [id, widgets] : m_pages) {
        widgets.first->forget();
        widgets.first->scheduleRefresh();
    }
}

std::pair<Page*, QScrollArea*> PageArea::pageAt(int index)
{
    auto& [page, options] = m_pages[index];
    if (!page) {
        page = pageKinds()[index].make(m_context);
        page->setAccessibleName(pageKinds()[index].title);
        // No page may make the window larger than the user has.
        page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        options = new QScrollArea;
        options->setFrameShape(QFrame::NoFrame);
        options->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        options->setWidgetResizable(true);
        page->options()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        options->setWidget(page->options());
        m_pageStack->addWidget(page);
        m_optionsStack->addWidget(options);
        connect(page, &Page::stepsChanged, this, &PageArea::stepsChanged);
    }
    return {page, options};
}

void PageArea::followWorkspace()
{
    dropPagesOfClosedSources();
    m_sources = m_context.workspace().sources;
    m_lastShown = m_context.workspace().lastShown;
    showWantedPages();
}

/// What is hidden does not refresh, so it would keep a closed source in memory, and all that it made of it.
/// Only a page in view, whose subject is still open, has anything to lose by being made again.
void PageArea::dropPagesOfClosedSources()
{
    const std::vector<SourceSpec>& sources = m_context.workspace().sources;
    QStringList closed;
    for (const SourceSpec& source : m_sources) {
        if (std::ranges::count(sources, source) == 0)
            closed << source.name;
    }
    if (closed.isEmpty())
        return;
    const std::array inView{m_current, m_pinned};
    for (const auto& [index, widgets] : std::map(m_pages)) {
        const auto shown = m_lastShown.find(pageKinds()[index].name);
        const bool losesSubject = shown != m_lastShown.end() && closed.contains(shown->second.source);
        if (sources.empty() || losesSubject || std::ranges::count(inView, widgets.first) == 0)
            dropPage(index);
    }
}

void PageArea::dropPage(int index)
{
    const auto [page, options] = m_pages.extract(index).mapped();
    if (page == m_pinned)
        pin(nullptr);
    if (page == m_current)
        m_current = nullptr;
    m_pageStack->removeWidget(page);
    m_optionsStack->removeWidget(options);
    page->hide();
    // It may be one of the page's own controls that closed the source.
    page->deleteLater();
    options->deleteLater();
}

void PageArea::showWantedPages()
{
    const Workspace& workspace = m_context.workspace();
    if (workspace.sources.empty())
        return;
    const int index = pageIndex(workspace.page);
    const auto [page, options] = pageAt(index);
    const bool isTurned = std::exchange(m_current, page) != page;
    const bool hasPinned = !workspace.pinnedPage.isEmpty() && workspace.pinnedPage != workspace.page;
    // The keyboard stays in a list or on the tabs, if that is where the page was chosen.
    const QWidget* const focused = window()->focusWidget();
    const bool takesFocus = !focused || !focused->isVisible() || focused->isAncestorOf(this)
                         || m_pageStack->isAncestorOf(focused) || m_side->isAncestorOf(focused);
    pin(hasPinned ? pageAt(pageIndex(workspace.pinnedPage)).first : nullptr);
    if (!isTurned)
        return;

    showTabs(*m_tabs, index);
    m_pageStack->setCurrentWidget(page);
    m_optionsStack->setCurrentWidget(options);
    if (takesFocus)
        page->setFocus();
    m_context.showReadout({});
    emit stepsChanged();
}

void PageArea::pin(Page* page)
{
    constexpr int leastHeight = 140;
    if (page == m_pinned)
        return;
    if (m_pinned)
        m_pageStack->addWidget(m_pinned);
    m_pinned = page;
    m_pinnedFrame->setVisible(page != nullptr);
    if (!page)
        return;
    m_pageStack->removeWidget(page);
    static_cast<QBoxLayout*>(m_pinnedFrame->layout())->addWidget(page, 1);
    page->show();
    m_pinnedTitle->setText(page->accessibleName());
    if (m_pinnedFrame->minimumHeight() == 0) {
        m_pinnedFrame->setMinimumHeight(leastHeight);
        m_rows->setSizes({4000, 6000});
    }
}

void pinPage(ViewContext& context, const QString& page)
{
    context.session.edit([&](Workspace& workspace) { workspace.pinnedPage = page; });
    if (page == context.workspace().page)
        context.showMessage(PageArea::tr("This page will stay in view when you turn to another"));
}

void turnTo(ViewContext& context, const QString& page)
{
    context.session.edit([&](Workspace& workspace) { workspace.page = page; });
}

} // namespace tensorscope
