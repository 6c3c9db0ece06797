#include "views/pages/layers/MetadataView.h"

#include "views/common/Widgets.h"

namespace tensorscope {

MetadataRows MetadataRows::of(CatalogPointer catalog, const QString& filter)
{
    MetadataRows rows{std::move(catalog)};
    for (const Properties::value_type& value : rows.catalog->metadata) {
        if (matchesFilter(value.first, filter))
            rows.values.push_back(&value);
    }
    return rows;
}

class MetadataView::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRows(MetadataRows rows)
    {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }

    QString valueAt(int row) const { return propertyText(m_rows.values[row]->second); }

    int rowCount(const QModelIndex& parent = {}) const override
    {
        return parent.isValid() ? 0 : int(m_rows.values.size());
    }

    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : 2; }

    QVariant headerData(int section, Qt::Orientation, int role) const override
    {
        if (role != Qt::DisplayRole)
            return {};
        return section == 0 ? Text::tr("Name") : Text::tr("Value");
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        constexpr qsizetype longestShown = 2000;
        if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
            return {};
        const QString text = index.column() == 0 ? m_rows.values[index.row()]->first : valueAt(index.row());
        return role == Qt::DisplayRole ? text.left(longestShown).simplified() : plainTip(text);
    }

private:
    MetadataRows m_rows;
};

MetadataView::MetadataView(QWidget* parent)
    : QTreeView(parent)
    , m_model(new Model(this))
{
    setAccessibleName(Text::tr("Metadata"));
    setModel(m_model);
    setFrameShape(QFrame::NoFrame);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setColumnWidth(0, 320);
}

void MetadataView::display(MetadataRows rows)
{
    m_model->setRows(std::move(rows));
}

std::optional<QString> MetadataView::currentValue() const
{
    const QModelIndex current = currentIndex();
    return current.isValid() ? std::optional(m_model->valueAt(current.row())) : std::nullopt;
}

} // namespace tensorscope
