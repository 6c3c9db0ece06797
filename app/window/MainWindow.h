#pragma once

#include "app/window/Documents.h"
#include "app/workbench/Workbench.h"
#include "views/export/Exporter.h"

#include <QMainWindow>

namespace tensorscope {

class Page;
class PageArea;
class StatusStrip;
class StepBar;

/// Lays the parts out and wires them together; each part does its own work.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench& bench);

    Workbench& bench() const { return m_bench; }
    Documents& documents() const { return *m_documents; }
    PageArea& pages() const { return *m_pages; }
    StepBar& stepBar() const { return *m_stepBar; }
    /// Null until something has been opened.
    Page* currentPage() const;
    /// Whether all work has finished, and the page shows its result.
    bool isSettled() const;

    void showExportDialog();
    void exportWebPage();
    void copy();
    void copyCommand();
    /// F6: the tree, Health, the pages, the options and the step bar, in turn.
    void focusNextPanel();
    /// As the preferences say.
    void showPanels();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeWorkArea();
    void lendToViews(StatusStrip* status);
    void updateTitle();

    Workbench& m_bench;
    Documents* m_documents = new Documents(m_bench, this);
    Exporter* m_exporter = new Exporter(m_bench.context, this);
    PageArea* m_pages = nullptr;
    StepBar* m_stepBar = nullptr;
    QSplitter* m_columns = nullptr;
    QSplitter* m_leftRows = nullptr;
};

} // namespace tensorscope
