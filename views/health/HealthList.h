#pragma once

#include "model/core/LatestJob.h"
#include "model/health/HealthCheck.h"
#include "views/common/ViewContext.h"
#include "views/health/FindingTree.h"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace tensorscope {

/// The findings under the source tree, with a heading of its own. It checks what is open whenever that
/// changes, once the page's own work is done.
class HealthList : public QWidget {
    Q_OBJECT

public:
    explicit HealthList(ViewContext& context);

private:
    void checkWhenIdle();
    void showReport(const Result<HealthReport>& report);

    ViewContext& m_context;
    QLabel* m_heading = headingLabel(tr("Health"));
    QLabel* m_verdict = mutedLabel();
    QToolButton* m_readAll = nullptr;
    FindingTree* m_tree = new FindingTree(m_context);

    /// Only the job touches what it points to.
    std::shared_ptr<HealthCheck> m_check = std::make_shared<HealthCheck>();
    LatestJob m_job{m_context.activity, {}};
    QTimer m_soon;
    QElapsedTimer m_sinceCheck;
    /// What the last check was of.
    HealthRequest m_checked;
    /// The sources whose checkpoints the user has asked to be read, whatever their size.
    std::vector<SourceSpec> m_readInFull;
};

} // namespace tensorscope
