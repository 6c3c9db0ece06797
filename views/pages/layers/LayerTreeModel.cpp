#include "views/pages/layers/LayerTreeModel.h"

#include "model/core/Numbers.h"
#include "views/common/Elision.h"
#include "views/common/Widgets.h"
#include "views/pages/layers/LayerText.h"

namespace tensorscope {
namespace {

int alignmentOfColumn(int column)
{
    const bool isNumber = column == LayerTreeModel::Parameters || column == LayerTreeModel::Size;
    return int((isNumber ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
}

} // namespace

void LayerTreeModel::setTree(std::shared_ptr<const LayerTree> tree)
{
    beginResetModel();
    m_tree = std::move(tree);
    endResetModel();
}

QModelIndex LayerTreeModel::indexOf(int node) const
{
    return node > 0 ? createIndex(m_tree->node(node).row, 0, quintptr(node)) : QModelIndex();
}

QModelIndex LayerTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    return createIndex(row, column, quintptr(m_tree->node(nodeAt(parent)).children[row]));
}

QModelIndex LayerTreeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(m_tree->node(nodeAt(child)).parent) : QModelIndex();
}

int LayerTreeModel::rowCount(const QModelIndex& parent) const
{
    return m_tree && parent.column() <= 0 ? int(m_tree->node(nodeAt(parent)).children.size()) : 0;
}

int LayerTreeModel::columnCount(const QModelIndex&) const
{
    return ColumnCount;
}

QString LayerTreeModel::textOf(const LayerTree::Node& node, int column) const
{
    const Catalog& catalog = m_tree->catalog();
    const bool isWeight = node.kind == LayerTree::Node::Kind::Weight;
    switch (column) {
    case Name:
        return node.text;
    case Type:
        return isWeight && catalog.tensors[*node.tensor].role == Role::NonTrainable ? tr("non-trainable")
                                                                                    : node.layer.type;
    case Output:
        return outputShapeText(node.layer);
    case Weights:
        return weightShapesText(catalog, node.layer);
    case Parameters:
        // What is not counted stands in brackets.
        return node.count.uncounted > 0 && node.count.total() == 0
                 ? '(' + groupedText(node.count.uncounted) + ')'
                 : groupedText(node.count.total());
    case Dtype:
        return storedTypesText(
            catalog,
            std::span(node.layer.weights).first(std::min<std::size_t>(node.layer.weights.size(), 500)));
    case Size:
        return node.count.bytes > 0 ? byteSizeText(node.count.bytes) : QString();
    case Inputs:
        return node.layer.inputs.join(", ");
    default:
        return {};
    }
}

QVariant LayerTreeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const LayerTree::Node& node = m_tree->node(nodeAt(index));
    if (role == Qt::DisplayRole)
        return textOf(node, index.column());
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(index.column());
    if (role == namesRole && index.column() == Name)
        return QVariant::fromValue(&m_tree->texts());
    if (role != Qt::ToolTipRole)
        return {};
    return plainTip(tipOf(node, index.column()));
}

/// A narrow table hides some columns, so other columns' tips say them too.
QString LayerTreeModel::tipOf(const LayerTree::Node& node, int column) const
{
    if (column == Name) {
        const QString inputs =
            node.layer.inputs.isEmpty() ? QString() : tr("Connected to %1").arg(textOf(node, Inputs));
        return (node.name + "  " + textOf(node, Type) + '\n' + inputs).trimmed();
    }
    if (column == Weights)
        return (textOf(node, Weights) + "  " + textOf(node, Dtype)).trimmed();
    const std::int64_t total = m_tree->table().count.total();
    if ((column != Parameters && column != Share) || total == 0 || node.count.bytes == 0)
        return textOf(node, column);
    const QString share = roundedText(100 * double(node.count.total()) / double(total), 3);
    return tr("%1 % of the parameters, %2").arg(share, textOf(node, Size));
}

QVariant LayerTreeModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const QStringList titles{tr("Layer"), tr("Type"),   tr("Output"), tr("Weights"), tr("Parameters"),
                             tr("Share"), tr("Values"), tr("Dtype"),  tr("Size"),    tr("Connected to")};
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return alignmentOfColumn(section);
    return role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace tensorscope
