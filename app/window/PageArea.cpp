#include "app/window/PageArea.h"

#include "views/common/Widgets.h"
#include "views/pages/PageKinds.h"

#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace tensorscope {
namespace {

constexpr int optionsWidth = 252;

} // namespace

PageArea::PageArea(ViewContext& context, QWidget* notices)
    : m_context(context)
    , m_tabs(new QTabBar)
    , m_pageStack(new QStackedWidget)
    , m_optionsStack(new QStackedWidget)
    , m_side(new QWidget)
{
    m_tabs->setAccessibleName(tr("Pages"));
    m_tabs->setExpanding(false);
    m_tabs->setDrawBase(false);
    for (const PageKind& kind : pageKinds()) {
        const int index = m_tabs->addTab(kind.title);
        m_tabs->setTabToolTip(index, tr("%1 (Ctrl+%2)").arg(kind.summary).arg(index + 1));
    }
    auto* exportButton = new QToolButton;
    exportButton->setText(tr("Export…"));
    exportButton->setAutoRaise(true);
    exportButton->setToolTip(tr("Save this page's figures or their data (Ctrl+E)"));

    QHBoxLayout* tabRow = tightRow();
    tabRow->setContentsMargins(6, 0, 6, 0);
    tabRow->addWidget(m_tabs, 1);
    tabRow->addWidget(exportButton);
    QVBoxLayout* middle = tightColumn();
    middle->addLayout(tabRow);
    middle->addWidget(divider());
    middle->addWidget(notices);
    middle->addWidget(m_pageStack, 1);

    QHBoxLayout* sideLayout = tightRow(m_side);
    sideLayout->addWidget(divider(Qt::Horizontal));
    sideLayout->addWidget(m_optionsStack);
    m_side->setFixedWidth(optionsWidth);
    QHBoxLayout* layout = tightRow(this);
    layout->addLayout(middle, 1);
    layout->addWidget(m_side);

    connect(exportButton, &QToolButton::clicked, this, [this] { m_context.exportFigures(); });
    connect(m_tabs, &QTabBar::currentChanged, this,
            [this](int index) { turnTo(m_context, pageKinds()[index].name); });
    connect(&context.session, &Session::changed, this, &PageArea::showWantedPage);
    showWantedPage();
}

Page* PageArea::currentPage() const
{
    return qobject_cast<Page*>(m_pageStack->currentWidget());
}

void PageArea::setOptionsVisible(bool visible)
{
    m_side->setVisible(visible);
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

    const QSignalBlocker quiet(m_tabs);
    m_tabs->setCurrentIndex(id);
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
