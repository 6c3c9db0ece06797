#pragma once

#include "model/health/Finding.h"
#include "views/common/Elision.h"
#include "views/common/ViewContext.h"

#include <QTreeWidget>

#include <span>

namespace tensorscope {

/// Findings as links. A click goes to the place, and unfolds the ways on from there: what changed, and the
/// suspects.
class FindingTree : public QTreeWidget {
    Q_OBJECT

public:
    /// Each is several items, and the list is made anew as a run grows. The worst come first.
    static constexpr std::size_t mostListed = 300;

    explicit FindingTree(ViewContext& context);

    /// The current finding stays so, if it is still there.
    void setFindings(std::span<const Finding> all);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void addFinding(const Finding& finding, const QString& run);
    void follow(QTreeWidgetItem* item);
    void goTo(const Finding& finding);

    ViewContext& m_context;
    std::vector<Finding> m_findings;
    std::size_t m_unlisted = 0;
    NameSet m_runLabels;
};

} // namespace tensorscope
