#pragma once

#include "views/common/Widgets.h"
#include "views/pages/Page.h"

#include <array>

class QScrollArea;

namespace tensorscope {

/// The tabs, the page that the workspace names with its options beside it, and the pinned page above it.
class PageArea : public QWidget {
    Q_OBJECT

public:
    /// `notices` goes between the tabs and the page.
    PageArea(ViewContext& context, QWidget* notices);

    /// Null while nothing is open.
    Page* currentPage() const { return m_current; }
    bool hasRefreshPending() const;
    /// The pinned page, the current one and its options, of those that are shown.
    QWidgetList regions() const;
    void setOptionsVisible(bool visible);
    /// Makes every page do its work again.
    void redo();

signals:
    /// Another page is shown, or the page has other steps.
    void stepsChanged();

protected:
    void resizeEvent(QResizeEvent*) override { showOptions(); }
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* window, QEvent* event) override;

private:
    void showOptions();
    std::pair<Page*, QScrollArea*> pageAt(int index);
    void followWorkspace();
    void dropPagesOfClosedSources();
    void dropPage(int index);
    void showWantedPages();
    void pin(Page* page);

    ViewContext& m_context;
    /// As the workspace had them before its last change.
    std::vector<SourceSpec> m_sources;
    std::map<QString, TensorAddress> m_lastShown;
    QTabBar* m_tabs = nullptr;
    QStackedWidget* m_pageStack = new QStackedWidget;
    Page* m_current = nullptr;
    Page* m_pinned = nullptr;
    QLabel* m_pinnedTitle = headingLabel();
    QWidget* m_pinnedFrame = nullptr;
    QSplitter* m_rows = nullptr;
    bool m_wantsOptions = true;
    /// In a narrow window, the options wait behind this.
    QToolButton* m_optionsButton = nullptr;
    QStackedWidget* m_optionsStack = new QStackedWidget;
    QWidget* m_side = widgetWith(hbox({divider(Qt::Horizontal), m_optionsStack}));
    std::map<int, std::pair<Page*, QScrollArea*>> m_pages;
};

void turnTo(ViewContext& context, const QString& page);
/// Keeps a page in view above the others; none for an empty name.
void pinPage(ViewContext& context, const QString& page);

} // namespace tensorscope
