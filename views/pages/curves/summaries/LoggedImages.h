#pragma once

#include "model/curves/summaries/LoggedValues.h"

#include <QImage>

namespace tensorscope {

/// One run's images at one step.
struct LoggedImages {
    std::vector<QImage> images;

    /// Decodes them. One that cannot be read is left out, and named in the values' note.
    static LoggedImages of(LoggedValues& values, const Task& task = {});

    /// Where each image goes: as large as it can be in its share of the area, and undistorted.
    std::vector<QRectF> boxesIn(const QRectF& area) const;
};

} // namespace tensorscope
