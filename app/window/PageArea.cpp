#include "app/window/PageArea.h"

#include "views/pages/PageKinds.h"

#include <QScrollArea>

namespace tensorscope {
namespace {

constexpr int optionsWidth = 252;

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

    m_side->setFixedWidth(optionsWidth);
    QLayout* tabRow = hbox({{m_tabs, 1}, exportButton}, {6, 0, 6, 0});
    setLayout(hbox({{vbox({tabRow, divider(), notices, {m_pageStack, 1}}), 1}, m_side}));
    connect(&context.session, &Session::changed, this, &PageArea::showWantedPage);
    showWantedPage();
}

Page* PageArea::currentPage() const
{
    return qobject_cast<Page*>(m_pageStack->currentWidget());
}

void PageArea::redo()
{
    for (const auto& [id, widgets] : m_pages) {
        widgets.first->forget();
        widgets.first->scheduleRefresh();
    }
}

void PageArea::showWantedPage()
{
    if (m_context.workspace().sources.empty())
        return;
    const int id = pageIndex(m_context.workspace().page);
    auto& [page, options] = m_pages[id];
    if (page && page == currentPage())
        return;
    if (!page) {
        page = pageKinds()[id].make(m_context);
        page->setAccessibleName(pageKinds()[id].title);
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

    showTabs(*m_tabs, id);
    m_pageStack->setCurrentWidget(page);
    m_optionsStack->setCurrentWidget(options);
    m_context.showReadout({});
    emit stepsChanged();
}

void turnTo(ViewContext& context, const QString& page)
{
    context.session.edit([&](Workspace& workspace) { workspace.page = page; });
}

} // namespace tensorscope
