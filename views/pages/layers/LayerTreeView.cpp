#include "views/pages/layers/LayerTreeView.h"

#include "views/common/Elision.h"
#include "views/common/Theme.h"
#include "views/plot/Bars.h"

#include <QHeaderView>
#include <QPainter>
#include <QResizeEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <numeric>

namespace tensorscope {
namespace {

using LayerColumn = LayerTreeModel::Column;
using RowKind = LayerTree::Node::Kind;

constexpr std::array<LayerOrder, LayerColumn::ColumnCount> columnOrders{
    LayerOrder::Name,       LayerOrder::Type,       LayerOrder::OutputShape, LayerOrder::WeightShape,
    LayerOrder::Parameters, LayerOrder::Parameters, LayerOrder::File,        LayerOrder::Dtype,
    LayerOrder::Size,       LayerOrder::File};

class LayerDelegate : public NameDelegate {
public:
    LayerDelegate(const LayerTreeModel& model, WeightProfiles& profiles, QObject* parent)
        : NameDelegate(parent)
        , m_model(model)
        , m_profiles(profiles)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Theme& theme = Theme::of(option.widget);
        const LayerTree::Node& node = m_model.tree()->node(LayerTreeModel::nodeAt(index));
        const bool isQuiet = node.kind == RowKind::Weight || index.column() == LayerColumn::Dtype
                          || index.column() == LayerColumn::Size;
        const QColor color = index.column() == LayerColumn::Inputs ? theme.accent
                           : isQuiet                               ? theme.mutedText
                                                                   : theme.text;
        QStyleOptionViewItem styled = withFont(option, index);
        styled.palette.setColor(QPalette::Text, color);
        styled.palette.setColor(QPalette::HighlightedText, color);
        NameDelegate::paint(painter, styled, index);

        const QRectF area = QRectF(option.rect).adjusted(5, 4, -5, -4);
        if (index.column() == LayerColumn::Share)
            paintShare(*painter, area, node, theme);
        else if (index.column() == LayerColumn::Values && node.tensor)
            paintProfile(*painter, area, *node.tensor, theme);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        return NameDelegate::sizeHint(withFont(option, index), index);
    }

private:
    QStyleOptionViewItem withFont(QStyleOptionViewItem option, const QModelIndex& index) const
    {
        const RowKind kind = m_model.tree()->node(LayerTreeModel::nodeAt(index)).kind;
        if (index.column() == LayerColumn::Name && (kind == RowKind::Scope || kind == RowKind::Apart))
            option.font.setWeight(QFont::DemiBold);
        return option;
    }

    void paintShare(QPainter& painter, const QRectF& area, const LayerTree::Node& node,
                    const Theme& theme) const
    {
        if (node.count.total() == 0)
            return;
        const double share = double(node.count.total()) / double(m_model.tree()->table().count.total());
        const QRectF track(area.left(), area.center().y() - 3, area.width(), 6);
        painter.fillRect(track, theme.grid);
        painter.fillRect(
            QRectF(track.topLeft(), QSizeF(std::max(1.0, share * track.width()), track.height())),
            theme.accent);
    }

    void paintProfile(QPainter& painter, const QRectF& area, std::size_t weight, const Theme& theme) const
    {
        const Result<WeightProfile>* profile = m_profiles.find(weight);
        if (!profile)
            return;
        if (*profile && (*profile)->statistics.finite() == (*profile)->statistics.count) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(withAlpha(theme.mutedText, 0.6));
            return painter.drawPolygon(barOutline(area, (*profile)->histogram.counts));
        }
        painter.setPen(theme.error);
        const QString text = !*profile ? Text::tr("unread") : (*profile)->statistics.nan > 0 ? "NaN" : "Inf";
        painter.drawText(area, Qt::AlignVCenter | Qt::TextDontClip, text);
    }

    const LayerTreeModel& m_model;
    WeightProfiles& m_profiles;
};

} // namespace

LayerTreeView::LayerTreeView(WeightProfiles& profiles)
    : RowTreeView(tr("Layer table"), new LayerTreeModel)
{
    setItemDelegate(new LayerDelegate(*m_model, profiles, this));
    setSelectionMode(ExtendedSelection);
    setExpandsOnDoubleClick(false);
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setSectionsClickable(true);
    header()->setStretchLastSection(false);
    header()->setResizeContentsPrecision(60);

    const auto remember = [this](const QModelIndex& index) {
        if (!m_isRestoring)
            m_toggled[nameOf(index)] = isExpanded(index);
    };
    connect(this, &QTreeView::expanded, this, remember);
    connect(this, &QTreeView::collapsed, this, remember);
    connect(this, &QTreeView::clicked, this, &LayerTreeView::followLink);
    connect(header(), &QHeaderView::sectionClicked, this, &LayerTreeView::sortBy);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &LayerTreeView::selectedNodesChanged);
    connect(&profiles, &WeightProfiles::arrived, viewport(), qOverload<>(&QWidget::update));
}

LayerTreeView::NodeName LayerTreeView::nameOf(const QModelIndex& index) const
{
    const LayerTree::Node& node = tree()->node(LayerTreeModel::nodeAt(index));
    return {int(node.kind), node.name};
}

std::vector<int> LayerTreeView::selectedNodes() const
{
    std::vector<int> nodes;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        const std::vector<int>& siblings = tree()->node(LayerTreeModel::nodeAt(range.parent())).children;
        nodes.insert(nodes.end(), siblings.begin() + range.top(), siblings.begin() + range.bottom() + 1);
    }
    return nodes;
}

void LayerTreeView::goTo(const QString& name)
{
    const int layer = tree()->find(RowKind::Layer, name);
    const QModelIndex index = m_model->indexOf(layer >= 0 ? layer : tree()->find(RowKind::Scope, name));
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    scrollTo(index);
}

void LayerTreeView::display(std::shared_ptr<const LayerTree> next, const LayersSpec& spec)
{
    constexpr std::size_t mostReselected = 500;
    std::vector<NodeName> selected;
    for (const int node : selectedNodes()) {
        if (selected.size() < mostReselected)
            selected.push_back(nameOf(m_model->indexOf(node)));
    }
    const int scrolled = verticalScrollBar()->value();

    m_spec = spec;
    m_model->setTree(std::move(next));
    restoreExpansion(!spec.find.isEmpty());

    header()->setSortIndicatorShown(spec.order != LayerOrder::File);
    header()->setSortIndicator(int(std::ranges::find(columnOrders, spec.order) - columnOrders.begin()),
                               spec.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
    fitColumns();
    verticalScrollBar()->setValue(scrolled);

    QItemSelection selection;
    for (const auto& [kind, name] : selected) {
        const QModelIndex index = m_model->indexOf(tree()->find(RowKind(kind), name));
        if (index.isValid())
            selection.select(index, index);
    }
    selectionModel()->select(selection, QItemSelectionModel::Select | QItemSelectionModel::Rows);
    emit selectedNodesChanged();
}

/// Scopes open level by level for as long as the rows stay few enough to take in.
void LayerTreeView::restoreExpansion(bool opensAll)
{
    const QScopedValueRollback restoring(m_isRestoring, true);
    const std::size_t mostRows = opensAll ? 1000 : 120;
    std::vector<int> level = tree()->node(0).children;
    for (std::size_t rows = level.size(); !level.empty() && level.size() <= mostRows;) {
        std::vector<int> below;
        std::erase_if(level, [this](int node) { return tree()->node(node).kind != RowKind::Scope; });
        for (const int node : level)
            below.insert(below.end(), tree()->node(node).children.begin(), tree()->node(node).children.end());
        rows += below.size();
        if (rows > mostRows)
            break;
        for (const int node : level)
            expand(m_model->indexOf(node));
        level = std::move(below);
    }
    for (auto toggled = m_toggled.cbegin(); toggled != m_toggled.cend(); ++toggled)
        setExpanded(m_model->indexOf(tree()->find(RowKind(toggled.key().first), toggled.key().second)),
                    toggled.value());
}

bool LayerTreeView::hasColumn(int column) const
{
    switch (column) {
    case LayerColumn::Type:
        return tree()->hasTypes();
    case LayerColumn::Output:
        return tree()->hasOutputShapes();
    case LayerColumn::Inputs:
        return tree()->hasConnections();
    default:
        return true;
    }
}

bool LayerTreeView::isSortedBy(int column) const
{
    return header()->isSortIndicatorShown() && header()->sortIndicatorSection() == column;
}

int LayerTreeView::usualWidthOf(int column) const
{
    if (column == LayerColumn::Name)
        return std::clamp(sizeHintForColumn(column), 110, 230);
    if (column == LayerColumn::Share || column == LayerColumn::Values)
        return 62;
    const QString title = m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
    const int titleWidth = fontMetrics().horizontalAdvance(title) + (isSortedBy(column) ? 30 : 12);
    return std::clamp(sizeHintForColumn(column), titleWidth, std::max(titleWidth, 190));
}

void LayerTreeView::fitColumns()
{
    constexpr int narrowestText = 96;
    constexpr int narrowestNames = 150;
    if (!tree())
        return;

    // A width of 0 stands for a hidden column.
    std::array<int, LayerColumn::ColumnCount> widths{};
    for (int column = 0; column < LayerColumn::ColumnCount; ++column)
        widths[column] = hasColumn(column) ? usualWidthOf(column) : 0;
    const auto excess = [&] { return std::reduce(widths.begin(), widths.end()) - viewport()->width(); };

    // A narrow table first gives up what its tooltips also say, and shortens the names last.
    const auto giveUp = [&](std::initializer_list<int> columns) {
        for (const int column : columns)
            widths[column] = excess() > 0 && !isSortedBy(column) ? 0 : widths[column];
    };
    const auto shorten = [&](std::initializer_list<int> columns, int narrowest) {
        for (const int column : columns)
            widths[column] -= std::max(0, std::min(excess(), widths[column] - narrowest));
    };
    giveUp({LayerColumn::Share, LayerColumn::Dtype, LayerColumn::Size});
    shorten({LayerColumn::Inputs, LayerColumn::Weights, LayerColumn::Type}, narrowestText);
    shorten({LayerColumn::Name}, narrowestNames);
    giveUp({LayerColumn::Inputs, LayerColumn::Values, LayerColumn::Type});
    shorten({LayerColumn::Name}, narrowestText);

    // The names take the spare room, but not so much that they lose sight of their numbers.
    const int widestNames = std::max(sizeHintForColumn(LayerColumn::Name) + 40, 280);
    widths[LayerColumn::Name] = std::min(widths[LayerColumn::Name] + std::max(0, -excess()), widestNames);

    for (int column = 0; column < LayerColumn::ColumnCount; ++column) {
        setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            setColumnWidth(column, widths[column]);
    }
}

void LayerTreeView::resizeEvent(QResizeEvent* event)
{
    // An output that opens below the table must not hide the row that it is of.
    const QRect current = visualRect(currentIndex());
    const bool wasInView =
        current.isValid() && current.top() >= 0 && current.top() < event->oldSize().height();
    QTreeView::resizeEvent(event);
    fitColumns();
    if (wasInView)
        scrollTo(currentIndex());
}

/// Each click on a header goes one further: the likelier direction, the other, then the file's order.
void LayerTreeView::sortBy(int column)
{
    const LayerOrder order = columnOrders[column];
    const bool startsDescending = order == LayerOrder::Parameters || order == LayerOrder::Size;
    if (order != m_spec.order)
        emit orderAsked(order, startsDescending);
    else if (m_spec.isDescending == startsDescending && order != LayerOrder::File)
        emit orderAsked(order, !startsDescending);
    else
        emit orderAsked(LayerOrder::File, false);
}

void LayerTreeView::followLink(const QModelIndex& index)
{
    const LayerTree::Node& node = tree()->node(LayerTreeModel::nodeAt(index));
    if (index.column() != LayerColumn::Inputs || node.layer.inputs.isEmpty())
        return;
    const int x = viewport()->mapFromGlobal(QCursor::pos()).x() - visualRect(index).left();
    qsizetype chosen = 0;
    while (chosen + 1 < node.layer.inputs.size()
           && fontMetrics().horizontalAdvance(node.layer.inputs.first(chosen + 1).join(", ") + ", ") < x)
        ++chosen;
    const QString prefix = node.name.chopped(node.layer.name.size());
    const QModelIndex target =
        m_model->indexOf(tree()->find(RowKind::Layer, prefix + node.layer.inputs[chosen]));
    if (target.isValid())
        setCurrentIndex(target.siblingAtColumn(LayerColumn::Inputs));
}

} // namespace tensorscope
