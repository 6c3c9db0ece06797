#pragma once

#include "model/curves/chart/Trace.h"

#include <QPainter>

namespace tensorscope {

/// One of hundreds of lines that are drawn as hairlines on screen.
struct CrowdLine {
    const Path& path;
    const ValueScale& y;
    QRgb color;

    /// Whether it is one unbroken line, long enough to be seen without a dot.
    bool isPlain(const ValueScale& x, const QRectF& area) const;
};

/// Draws plain lines on all cores, each over those before it.
void paintCrowd(QPainter& painter, const QRectF& area, const ValueScale& x, std::span<const CrowdLine> lines,
                const Task& task);

} // namespace tensorscope
