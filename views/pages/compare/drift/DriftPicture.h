#pragma once

#include "model/compare/CompareSpec.h"
#include "model/compare/DriftMap.h"
#include "model/curves/chart/Trace.h"
#include "views/common/Theme.h"
#include "views/export/FigureRecipe.h"
#include "views/pages/compare/CellTable.h"
#include "views/pages/compare/drift/DriftCurve.h"
#include "views/plot/ColorScale.h"

#include <QImage>

#include <set>

namespace tensorscope {

/// A drift map that is ready to paint, however many tensors, steps and points it stands for.
struct DriftPicture {
    /// With the rows that are shown.
    std::shared_ptr<const Drift> drift;
    DriftChoice choice;

    /// Column `i` reaches from `edges[i]` to `edges[i + 1]`.
    std::vector<double> edges;
    /// What is in view. Row `i` reaches from `i` to `i + 1`.
    Interval steps;
    Interval rowRange;
    ColorScale colors{ValueScale()};
    /// Those that are not coloured by their value.
    std::set<DriftCell::Kind> kinds;
    /// Stands for the cells where they are too many to paint one by one. A pixel shows its most notable cell.
    QImage raster;
    /// The rows in view at which a block begins, and then the end of the last.
    std::vector<std::size_t> blockStarts;

    QString curveTag;
    Trace trace;
    ValueScale curveScale;

    /// In place of the map, these show one of the drift's columns.
    std::optional<DepthGrid> grid;
    std::size_t gridColumn = 0;
    CellTable table;

    /// The rows and the columns that are at least partly in view.
    Segment visibleRows() const;
    Segment visibleColumns() const;
    QColor colorOf(const DriftCell& cell, const Theme& theme) const;
    /// Its value with so many digits, or what it is.
    QString textOf(const DriftCell& cell, int digits) const;
    /// Of two cells, a pixel shows the greater.
    std::pair<int, double> notability(const DriftCell& cell) const;
};

struct DriftPictureRequest {
    std::shared_ptr<const Drift> drift;
    std::optional<DriftCurve> curve;
    CompareSpec spec;
    /// For the grid; the newest for none.
    std::optional<Step> step;
    FigureStyle style;
    const Theme* theme = &Theme::light();
};

using DriftPicturePointer = std::shared_ptr<const DriftPicture>;

DriftPicturePointer prepareDriftPicture(const DriftPictureRequest& request, const Task& task);

} // namespace tensorscope
