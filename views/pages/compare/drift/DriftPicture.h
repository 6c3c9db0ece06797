#pragma once

#include "model/compare/CompareSpec.h"
#include "model/compare/Drift.h"
#include "model/curves/chart/Trace.h"
#include "views/common/Theme.h"
#include "views/export/FigureRecipe.h"
#include "views/plot/ColorScale.h"

#include <QImage>

#include <set>

namespace tensorscope {

/// The curve that goes above a run's drift map.
struct DriftCurve {
    QString tag;
    Series series;
    /// What its steps lack of the checkpoints' numbers.
    Step offset = 0;
};

/// The curves whose steps count what the run's checkpoints' do.
QStringList driftTags(const Snapshot& snapshot, const Workspace& workspace, const RunAddress& run);
/// Of those, the one that the spec names, or else the most telling one. For workers.
std::optional<DriftCurve> driftCurve(const Snapshot& snapshot, const Workspace& workspace,
                                     const RunAddress& run);

/// Indexes of the rows that fit a filter.
std::vector<std::size_t> driftRowsFitting(const Drift& drift, const QString& filter);

/// A drift map that is ready to paint, however many tensors, steps and points it stands for.
struct DriftPicture {
    std::shared_ptr<const Drift> drift;
    std::vector<std::size_t> rows;

    /// What is in view. Row `i` reaches from `i` to `i + 1`.
    Interval steps;
    Interval rowRange;
    ColorScale colors{ValueScale()};
    std::set<DriftCell::Kind> kinds;
    /// Stands for the cells where they are too many to paint one by one. A pixel shows its most notable cell.
    QImage raster;

    QString curveTag;
    Trace trace;
    ValueScale curveScale;

    const DriftRow& rowAt(std::size_t position) const { return drift->rows[rows[position]]; }
    /// The rows and the columns that are at least partly in view.
    Segment visibleRows() const;
    Segment visibleColumns() const;
    QColor colorOf(const DriftCell& cell, const Theme& theme) const;
};

struct DriftPictureRequest {
    std::shared_ptr<const Drift> drift;
    std::optional<DriftCurve> curve;
    CompareSpec spec;
    FigureStyle style;
    const Theme* theme = &Theme::light();
};

using DriftPicturePointer = std::shared_ptr<const DriftPicture>;

DriftPicturePointer prepareDriftPicture(const DriftPictureRequest& request, const Task& task);

} // namespace tensorscope
