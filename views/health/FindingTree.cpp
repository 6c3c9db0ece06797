#include "views/health/FindingTree.h"

#include "model/compare/CompareSpec.h"
#include "model/core/Numbers.h"
#include "model/curves/CurveSpec.h"
#include "model/spec/Cursor.h"
#include "views/common/Theme.h"
#include "views/common/Widgets.h"

#include <QKeyEvent>
#include <QPainter>
#include <QResizeEvent>
#include <QStyledItemDelegate>

namespace tensorscope {
namespace {

/// The quiet text at the right, the line below, and for a finding its severity and the name in its title.
constexpr int asideRole = Qt::UserRole;
constexpr int secondLineRole = Qt::UserRole + 1;
constexpr int severityRole = Qt::UserRole + 2;
constexpr int subjectRole = Qt::UserRole + 3;
constexpr int findingLineHeight = 22;
constexpr int faultLineHeight = 16;
constexpr int findingIndent = 26;
constexpr int findingRightMargin = 8;
constexpr int secondLineHeight = 14;
constexpr std::size_t mostShownSuspects = 3;

/// Shapes as well as colours tell the severities apart.
void paintSeverity(QPainter& painter, QPointF centre, Finding::Severity severity, const Theme& theme)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    if (severity == Finding::Severity::Error) {
        painter.setBrush(theme.error);
        painter.drawEllipse(centre, 4.5, 4.5);
    } else if (severity == Finding::Severity::Warning) {
        painter.setBrush(theme.warning);
        painter.drawPolygon(QPolygonF({{0, -5}, {5.5, 4.5}, {-5.5, 4.5}}).translated(centre));
    } else {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(theme.mutedText, 1.2));
        painter.drawEllipse(centre, 3.5, 3.5);
    }
}

class FindingDelegate : public QStyledItemDelegate {
public:
    FindingDelegate(QAbstractItemView* view, const NameSet& runLabels)
        : QStyledItemDelegate(view)
        , m_view(view)
        , m_runLabels(runLabels)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem&, const QModelIndex& index) const override
    {
        const int fault = titleOf(index).fault.isEmpty() ? 0 : faultLineHeight;
        const int notes = index.data(secondLineRole).toString().isEmpty() ? 0 : secondLineHeight;
        return {0, findingLineHeight + fault + notes};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::of(option.widget);
        option.widget->style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &option, painter, option.widget);
        const bool isLink = index.parent().isValid();
        const Title title = titleOf(index);
        QRect line = option.rect.adjusted(findingIndent, 0, -findingRightMargin, 0);
        line.setHeight(findingLineHeight);
        const QRect faultLine(line.left(), line.bottom() - 3, line.width(),
                              title.fault.isEmpty() ? 0 : faultLineHeight);
        const auto write = [&](const QRect& area, const QString& text, const QColor& color,
                               Qt::Alignment side, Qt::TextElideMode cut = Qt::ElideMiddle) {
            painter->setPen(color);
            painter->drawText(area, int(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                              painter->fontMetrics().elidedText(text, cut, area.width()));
        };

        painter->save();
        if (!isLink)
            paintSeverity(*painter, QPointF(line.left() - 11, line.center().y() + 1),
                          Finding::Severity(index.data(severityRole).toInt()), theme);
        painter->setFont(figureFont(11));
        QStringList notes = index.data(secondLineRole).toString().split(" · ");
        const bool namesRun = m_runLabels.contains(notes.front());
        if (namesRun)
            notes.front() = elidedAmong(m_runLabels, notes.front(), painter->font(), line.width() - 12);
        write({line.left(), faultLine.top() + faultLine.height(), line.width(), secondLineHeight},
              notes.join(" · "), theme.mutedText, Qt::AlignLeft, namesRun ? Qt::ElideRight : Qt::ElideMiddle);
        const QString aside = index.data(asideRole).toString();
        write(line, aside, theme.mutedText, Qt::AlignRight);
        line.setRight(line.right() - asideWidth(index));
        painter->setFont(option.font);
        // It is the end of a name that tells it from its neighbours.
        write(line, title.first, isLink ? theme.accent : theme.text, Qt::AlignLeft, Qt::ElideLeft);
        write(faultLine, title.fault, theme.text, Qt::AlignLeft, Qt::ElideRight);
        painter->restore();
    }

private:
    /// A title that is too long for one line has its name on the first, and its fault on the next.
    struct Title {
        QString first;
        QString fault;
    };

    static int asideWidth(const QModelIndex& index)
    {
        return QFontMetrics(figureFont(11)).horizontalAdvance(index.data(asideRole).toString()) + 6;
    }

    Title titleOf(const QModelIndex& index) const
    {
        const QString whole = index.data().toString();
        const QString subject = index.data(subjectRole).toString();
        const int room = m_view->viewport()->width() - findingIndent - findingRightMargin - asideWidth(index);
        if (subject.isEmpty() || m_view->fontMetrics().horizontalAdvance(whole) < room)
            return {whole, {}};
        return {subject, whole.sliced(subject.size()).trimmed()};
    }

    const QAbstractItemView* m_view;
    const NameSet& m_runLabels;
};

/// The name that the title begins with, if any.
QString subjectInTitle(const Finding& finding)
{
    for (const QString& name :
         {finding.label, finding.name, finding.name.section('/', -1), finding.run.source}) {
        if (!name.isEmpty() && finding.title.startsWith(name + ' '))
            return name;
    }
    return {};
}

bool isSameIncident(const Finding& left, const Finding& right)
{
    return left.kind == right.kind && left.run == right.run && left.name == right.name
        && left.step == right.step;
}

bool looksTheSame(const Finding& left, const Finding& right)
{
    return isSameIncident(left, right) && left.message == right.message && left.severity == right.severity
        && left.sides == right.sides && left.suspects == right.suspects;
}

void showCard(Workspace& workspace, const Finding& finding, SeriesKind kind)
{
    auto spec = workspace.spec<CurveSpec>();
    spec.maximised = Card::of(kind, finding.name).id;
    spec.zooms.erase(spec.maximised);
    spec.linkedRange.reset();
    spec.tagFilter.clear();
    spec.runFilter.clear();
    if (spec.tab != CurveSpec::Tab::Scalars || kind != SeriesKind::Scalar)
        spec.tab = CurveSpec::Tab::All;
    workspace.setSpec(spec);
    workspace.hiddenRuns.erase(finding.run);
    workspace.selection = {finding.run.source, finding.run.run};
    workspace.page = pageName::curves;
}

} // namespace

FindingTree::FindingTree(ViewContext& context)
    : m_context(context)
{
    setAccessibleName(tr("Findings"));
    setHeaderHidden(true);
    setFrameShape(QFrame::NoFrame);
    setIndentation(0);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setItemDelegate(new FindingDelegate(this, m_runLabels));
    viewport()->setAutoFillBackground(false);
    viewport()->setCursor(Qt::PointingHandCursor);
    connect(this, &QTreeWidget::itemClicked, this, &FindingTree::follow);
}

void FindingTree::setFindings(std::span<const Finding> all)
{
    const std::span<const Finding> findings = all.first(std::min(all.size(), mostListed));
    const std::size_t unlisted = all.size() - findings.size();
    if (unlisted == m_unlisted && std::ranges::equal(findings, m_findings, looksTheSame))
        return;
    const QTreeWidgetItem* item = currentItem();
    const int place =
        item && !item->isDisabled() ? indexFromItem(item->parent() ? item->parent() : item).row() : -1;
    const std::optional<Finding> current = place < 0 ? std::nullopt : std::optional(m_findings[place]);

    const std::vector<RunEntry> runs = m_context.snapshot().runs();
    std::map<RunAddress, QString> labels;
    for (const RunEntry& entry : runs)
        labels[entry.address] = runs.size() > 1 ? entry.label : QString();
    QStringList runLabels;
    std::ranges::transform(runs, std::back_inserter(runLabels), &RunEntry::label);
    m_runLabels = NameSet(runLabels);

    m_findings.assign(findings.begin(), findings.end());
    m_unlisted = unlisted;
    clear();
    for (const Finding& finding : m_findings) {
        addFinding(finding, labels[finding.run]);
        if (current && isSameIncident(finding, *current)) {
            setCurrentItem(topLevelItem(topLevelItemCount() - 1));
            currentItem()->setExpanded(true);
        }
    }
    if (unlisted > 0) {
        auto* rest = new QTreeWidgetItem(this, {tr("%1 more").arg(groupedText(std::int64_t(unlisted)))});
        rest->setData(0, secondLineRole, tr("tensorscope check lists all"));
        rest->setData(0, severityRole, int(all[mostListed].severity));
        rest->setFlags(Qt::NoItemFlags);
    }
}

void FindingTree::addFinding(const Finding& finding, const QString& run)
{
    QStringList notes;
    if (!run.isEmpty())
        notes << run;
    if (!finding.related.isEmpty() && finding.kind != Finding::Kind::Restart)
        notes << tr("also %1").arg(shortList(finding.shownRelated(), 1));
    auto* item = new QTreeWidgetItem(this, {finding.title});
    if (finding.step) {
        const bool countsEpochs = finding.unit == StepUnit::Epochs;
        item->setData(0, asideRole,
                      countsEpochs ? stepText(finding.step, finding.unit) : groupedText(*finding.step));
    }
    item->setData(0, secondLineRole, notes.join(" · "));
    item->setData(0, severityRole, int(finding.severity));
    item->setData(0, subjectRole, subjectInTitle(finding));
    item->setData(0, Qt::AccessibleDescriptionRole, finding.message);
    item->setToolTip(0, plainTip(finding.message));
    if (!finding.sides)
        return;

    auto* change = new QTreeWidgetItem(item, {tr("What changed here?")});
    change->setToolTip(0, tr("Compare the checkpoints %1 and %2")
                              .arg(groupedText(*finding.sides->a.step), groupedText(*finding.sides->b.step)));
    for (const Suspect& suspect :
         std::span(finding.suspects).first(std::min(finding.suspects.size(), mostShownSuspects))) {
        auto* link = new QTreeWidgetItem(item, {suspect.label});
        const QString times = unusualnessText(suspect.unusualness);
        link->setData(0, asideRole,
                      std::isinf(suspect.unusualness) ? tr("new NaN") : tr("%1 usual").arg(times));
        link->setToolTip(0, plainTip(tr("Show the change in %1").arg(suspect.label)));
    }
}

void FindingTree::keyPressEvent(QKeyEvent* event)
{
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && currentItem())
        follow(currentItem());
    else
        QTreeWidget::keyPressEvent(event);
}

void FindingTree::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    // The width decides which titles take two lines.
    if (event->size().width() != event->oldSize().width())
        scheduleDelayedItemsLayout();
}

void FindingTree::follow(QTreeWidgetItem* item)
{
    if (item->isDisabled())
        return;
    if (QTreeWidgetItem* parent = item->parent()) {
        const Finding& finding = m_findings[indexOfTopLevelItem(parent)];
        const int link = parent->indexOfChild(item);
        QString tensor = link > 0 ? finding.suspects[link - 1].name : QString();
        if (finding.tensor && finding.tensor->name.isEmpty())
            tensor = finding.name;
        m_context.session.edit([&](Workspace& workspace) {
            showComparison(workspace, m_context.snapshot(), *finding.sides, tensor, true);
        });
        return;
    }
    collapseAll();
    item->setExpanded(true);
    if (item->childCount() > 0)
        scrollToItem(item->child(item->childCount() - 1));
    scrollToItem(item);
    goTo(m_findings[indexOfTopLevelItem(item)]);
}

void FindingTree::goTo(const Finding& finding)
{
    m_context.session.edit([&](Workspace& workspace) {
        if (finding.step)
            workspace.cursor = momentAt(m_context.snapshot(), workspace, finding.address(), *finding.step);
        if (finding.isOnCurve || finding.isOnHistogram) {
            showCard(workspace, finding, finding.isOnCurve ? SeriesKind::Scalar : SeriesKind::Histogram);
        } else if (finding.kind == Finding::Kind::Frozen) {
            auto spec = workspace.spec<CompareSpec>();
            spec.a = spec.b = {{finding.run.source, finding.run.run}};
            spec.view = CompareSpec::View::Drift;
            spec.filter.clear();
            spec.rowRange.reset();
            workspace.setSpec(spec);
            workspace.page = pageName::compare;
        } else if (finding.tensor) {
            workspace.selection = *finding.tensor;
            workspace.page = pageName::tensor;
        }
    });
    m_context.showMessage(finding.message);
}

} // namespace tensorscope
