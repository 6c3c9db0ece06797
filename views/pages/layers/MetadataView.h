#pragma once

#include "model/catalog/Catalog.h"

#include <QTreeView>

namespace tensorscope {

/// The plain values of a catalog whose names fit a filter.
struct MetadataRows {
    /// It loops over all of them: for workers.
    static MetadataRows of(CatalogPointer catalog, const QString& filter);

    CatalogPointer catalog;
    /// They point into the catalog.
    std::vector<const Properties::value_type*> values;
};

/// A checkpoint's plain values, such as its epoch and learning rate.
class MetadataView : public QTreeView {
public:
    explicit MetadataView(QWidget* parent = nullptr);

    void display(MetadataRows rows);
    /// In full; none if no row is current.
    std::optional<QString> currentValue() const;

private:
    class Model;

    Model* m_model;
};

} // namespace tensorscope
