#pragma once

#include "model/core/Feed.h"
#include "views/common/Banner.h"
#include "views/pages/compare/tensors/PairTableView.h"
#include "views/pages/compare/tensors/PairView.h"

namespace tensorscope {

/// Two sides, tensor by tensor: the summary, the table, and the pictures of one pair.
class ComparisonView : public QWidget {
    Q_OBJECT

public:
    explicit ComparisonView(ViewContext& context);

    void follow(const Sides& sides);
    /// Stops unfinished work; the next follow() takes it up again.
    void pause();
    /// The next follow() compares afresh.
    void forget();

    /// The comparison of those sides, if that is what it has finished.
    std::shared_ptr<const Comparison> finished(const Sides& sides) const;
    PairTableView& table() const { return *m_table; }
    PairView& pairView() const { return *m_pair; }

private:
    struct Request {
        Sides sides;
        CompareRules rules;
        bool ranksUnusual;
        SideIdentity a;
        SideIdentity b;

        bool operator==(const Request&) const = default;
    };

    void compare(const Request& request);
    void showNotices();
    void arrange();
    void showChosenPair();

    ViewContext& m_context;
    Banner* m_banner = new Banner;
    QLabel* m_counts = headingLabel();
    QLabel* m_restore = mutedLabel();
    PairTableView* m_table = new PairTableView(m_context);
    PairView* m_pair = new PairView(m_context);
    QWidget* m_body;

    Feed<Request> m_compareFeed{m_context.activity, tr("Comparing")};
    Feed<std::tuple<std::shared_ptr<const Comparison>, QString, bool, CompareColumn, bool>> m_arrangeFeed{
        m_context.activity, tr("Comparing")};
    bool m_followsRewrite = false;
    std::shared_ptr<const Comparison> m_comparison;
};

} // namespace tensorscope
