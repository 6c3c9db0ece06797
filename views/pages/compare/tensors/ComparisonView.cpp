#include "views/pages/compare/tensors/ComparisonView.h"

#include "model/compare/Suspects.h"
#include "model/spectrum/ChangeSpectrum.h"
#include "views/common/Widgets.h"

namespace tensorscope {

ComparisonView::ComparisonView(ViewContext& context)
    : m_context(context)
{
    m_restore->setWordWrap(true);
    m_restore->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_restore->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_counts->setAlignment(Qt::AlignTop);
    QSplitter* splitter = splitterOf(Qt::Vertical, {m_table, m_pair}, {2000, 3000});
    splitter->setStretchFactor(0, 2);
    splitter->setStretchFactor(1, 3);
    m_body = widgetWith(vbox({hbox({m_counts, {m_restore, 1}}, {12, 6, 12, 6}, 12), {splitter, 1}}));
    setLayout(vbox({m_banner, {m_body, 1}, Gap{}}));
    addContextMenu(m_table, [this](QMenu& menu, QPoint position) {
        const QString name = m_table->indexAt(position).data(PairTableModel::pairNameRole).toString();
        const ComparedPair* pair = m_table->table().comparison->find(name);
        if (!pair || !hasSpectrumOfChange(m_context.snapshot(), m_context.workspace(), *pair))
            return;
        menu.addAction(tr("Spectrum of B − A"), this, [this, shown = *pair] {
            m_context.session.edit(
                [&](Workspace& edited) { showSpectrumOfChange(edited, m_context.snapshot(), shown); });
        });
    });
}

void ComparisonView::follow(const Sides& sides)
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const Snapshot& snapshot = m_context.snapshot();
    const Request request{sides, spec.rules, spec.ranksUnusual && areNeighbours(snapshot, sides.a, sides.b),
                          identityOf(snapshot, sides.a), identityOf(snapshot, sides.b)};
    compare(request);
    arrange();
}

void ComparisonView::pause()
{
    if (m_compareFeed.isRunning())
        forget();
    m_pair->pause();
}

void ComparisonView::forget()
{
    m_compareFeed.forget();
    m_pair->forget();
}

std::shared_ptr<const Comparison> ComparisonView::finished(const Sides& sides) const
{
    const std::optional<Request>& request = m_compareFeed.request();
    return request && request->sides == sides && !m_compareFeed.isRunning() ? m_comparison : nullptr;
}

void ComparisonView::compare(const Request& request)
{
    const auto isRewritten = [](const SideIdentity& before, const SideIdentity& now) {
        return !before.empty() && before.size() == now.size() && before != now;
    };
    if (const std::optional<Request>& before = m_compareFeed.request(); before != request) {
        m_followsRewrite = before && before->sides == request.sides
                        && (isRewritten(before->a, request.a) || isRewritten(before->b, request.b));
    }

    using Shared = std::shared_ptr<const Comparison>;
    const auto work = [request, snapshot = m_context.snapshot()](
                          const Task& task, const LatestJob::Publish<Shared>& publish) -> Shared {
        const auto progressed = [&](const Comparison& soFar) {
            publish(std::make_shared<Comparison>(soFar));
        };
        return std::make_shared<Comparison>(
            compareSides(snapshot, request.sides, request.rules, request.ranksUnusual, task, progressed));
    };
    m_compareFeed.wantInStages<Shared>(request, work, [this](const Result<Shared>& comparison) {
        m_comparison = comparison.value_or(nullptr);
        m_body->setVisible(comparison.has_value());
        if (!comparison) {
            m_arrangeFeed.forget();
            m_banner->showProblem(comparison.error());
            return;
        }
        showNotices();
        arrange();
    });
}

void ComparisonView::showNotices()
{
    QStringList lines = m_comparison->notices;
    if (m_followsRewrite)
        lines.prepend(tr("A file was rewritten, so the comparison was made afresh."));
    const std::vector<Error>& problems = m_comparison->problems;
    if (!problems.empty())
        lines.prepend(sentence(problems));
    m_banner->showText(problems.empty() ? Banner::Tone::Notice : Banner::Tone::Warning, lines.join('\n'));
}

void ComparisonView::arrange()
{
    if (!m_comparison)
        return;
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const auto work = [comparison = m_comparison, spec](const Task&) { return pairTable(comparison, spec); };
    m_arrangeFeed.want({m_comparison, spec.filter, spec.byScope, spec.sortColumn, spec.isSortReversed}, work,
                       [this](Result<PairTable> table) {
                           if (!table)
                               return m_banner->showProblem(table.error());
                           m_counts->setText(table->counts);
                           m_restore->setText(table->restore);
                           m_table->setTable(std::move(*table));
                           showChosenPair();
                       });
    if (!m_arrangeFeed.isRunning() && m_table->table().comparison == m_comparison)
        showChosenPair();
}

void ComparisonView::showChosenPair()
{
    const auto spec = m_context.workspace().spec<CompareSpec>();
    const PairTable& table = m_table->table();
    const ComparedPair* pair = table.comparison->find(spec.tensor);
    // Until all are measured, the most prominent pair keeps changing.
    const bool isFillingIn = m_compareFeed.isRunning();
    if (!pair && isFillingIn && table.comparison->count(PairStatus::Pending) == 0)
        return;
    if (!pair && !isFillingIn)
        pair = table.comparison->find(table.leading);
    m_table->follow(spec, pair ? pair->name : QString());
    m_pair->follow(table.comparison, pair);
}

} // namespace tensorscope
