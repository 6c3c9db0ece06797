#pragma once

#include "model/catalog/LayerTable.h"
#include "views/export/Table.h"

#include <span>

// The layer table in words, for the page, its exports and the command.
namespace tensorscope {

QString outputShapeText(const Layer& layer);
QString weightShapesText(const Catalog& catalog, const Layer& layer);
/// The distinct types of those tensors.
QString storedTypesText(const Catalog& catalog, std::span<const std::size_t> weights);

/// With `isForPeople`, counts have thousands separators and sizes have units.
Table layersAsTable(const Catalog& catalog, const std::vector<Layer>& rows, bool isForPeople);
/// The totals or why there are none, and a line each for optimizer state and other tensors that are not
/// counted.
QStringList layerSummary(const Catalog& catalog, const LayerTable& table);

} // namespace tensorscope
