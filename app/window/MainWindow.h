#pragma once

#include "app/window/Workbench.h"

#include <QMainWindow>

namespace tensorscope {

class PageArea;
class Page;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    Page* currentPage() const;
    /// Whether all work has finished, and the page shows its result.
    bool isSettled() const;

private:
    Workbench& m_bench;
    PageArea* m_pages;
};

} // namespace tensorscope
