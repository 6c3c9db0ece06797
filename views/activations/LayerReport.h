#pragma once

#include "views/export/FigureRecipe.h"
#include "views/export/Table.h"
#include "views/plot/Figure.h"

namespace tensorscope {

/// Numbers for each layer of a model, as a chart over the layers and as a table. A worker makes it.
struct LayerReport {
    /// NaN where a layer has no value.
    struct Line {
        QString name;
        std::vector<double> values;
    };
    struct Chart {
        QString label;
        std::vector<Line> lines;
        /// It runs from 0 to 100 in a low strip; else its scale is logarithmic.
        bool isPercentage = false;
        /// Drawn as a dashed line.
        std::optional<double> threshold;
    };

    QString title;
    QString note;
    /// The finding, in a sentence.
    QString summary;
    /// The layer that it speaks of.
    std::optional<std::size_t> marked;

    QStringList layers;
    /// For each layer: its output holds NaN or Inf.
    std::vector<bool> isNonFinite;
    std::vector<Chart> charts;
    /// Rounded, for people. It has a row for each layer, and may have more after those.
    Table table;
};

using LayerReportPointer = std::shared_ptr<const LayerReport>;

/// The charts alone, with the layers counted from 1 as the table's rows are, or else named.
Figure reportFigure(const LayerReportPointer& report, const Theme& theme, bool namesLayers);

/// The figure, the rounded table as Markdown and text, and `exact` as CSV. Both functions run on a worker.
FigureRecipe reportRecipe(const QString& name, const std::function<LayerReport(const Task&)>& report,
                          const std::function<Table(const Task&)>& exact);

/// Empty for nothing.
QString roundedCell(std::optional<double> value);
QString exactCell(std::optional<double> value);

} // namespace tensorscope
