#pragma once

#include "views/common/Widgets.h"
#include "views/pages/Page.h"

#include <array>

class QScrollArea;

namespace tensorscope {

/// The tabs, the page that the workspace names, and that page's options beside it.
class PageArea : public QWidget {
    Q_OBJECT

public:
    /// `notices` goes between the tabs and the page.
    PageArea(ViewContext& context, QWidget* notices);

    /// Null while nothing is open.
    Page* currentPage() const;
    void setOptionsVisible(bool visible) { m_side->setVisible(visible); }
    /// Makes every page do its work again.
    void redo();

signals:
    /// Another page is shown, or the page has other steps.
    void stepsChanged();

private:
    void showWantedPage();

    ViewContext& m_context;
    QTabBar* m_tabs = nullptr;
    QStackedWidget* m_pageStack = new QStackedWidget;
    QStackedWidget* m_optionsStack = new QStackedWidget;
    QWidget* m_side = widgetWith(hbox({divider(Qt::Horizontal), m_optionsStack}));
    std::map<int, std::pair<Page*, QScrollArea*>> m_pages;
};

void turnTo(ViewContext& context, const QString& page);

} // namespace tensorscope
