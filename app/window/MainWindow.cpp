#include "app/window/MainWindow.h"

#include "app/tree/SourceTree.h"
#include "app/window/PageArea.h"
#include "app/window/StatusStrip.h"
#include "app/window/StepBar.h"
#include "views/common/Banner.h"
#include "views/common/Widgets.h"
#include "views/compare/ComparePage.h"
#include "views/health/HealthList.h"

#include <QSplitter>

namespace tensorscope {

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench)
    , m_pages(new PageArea(bench.context, new Banner))
{
    auto* status = new StatusStrip(bench.activity);
    ViewContext& context = bench.context;
    context.showReadout = [status](const QString& text) { status->showReadout(text); };
    context.showMessage = [status](const QString& text) { status->showMessage(text); };
    context.explainChange = [&context](const RunAddress& run, Step step) {
        const auto explain = [&](Workspace& workspace) {
            explainChange(workspace, context.snapshot(), run, step);
        };
        if (const Result<void> done = attempt([&] { context.session.edit(explain); }); !done)
            context.showMessage(sentence(done.error()));
    };

    auto* left = new QSplitter(Qt::Vertical);
    left->addWidget(new SourceTree(context));
    left->addWidget(new HealthList(context));
    left->setStretchFactor(0, 1);
    left->setSizes({500, 170});
    auto* right = new QWidget;
    QVBoxLayout* rightLayout = tightColumn(right);
    rightLayout->addWidget(m_pages, 1);
    rightLayout->addWidget(new StepBar(context, *m_pages));
    auto* splitter = new QSplitter;
    splitter->addWidget(left);
    splitter->addWidget(right);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({250, 1030});

    auto* central = new QWidget;
    QVBoxLayout* layout = tightColumn(central);
    layout->addWidget(splitter, 1);
    layout->addWidget(status);
    setCentralWidget(central);
    resize(1280, 720);
}

Page* MainWindow::currentPage() const
{
    return m_pages->currentPage();
}

bool MainWindow::isSettled() const
{
    return !m_bench.activity.isBusy() && !(currentPage() && currentPage()->hasRefreshPending());
}

} // namespace tensorscope
