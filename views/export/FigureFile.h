#pragma once

#include "model/run/Snapshot.h"
#include "views/export/FigureRecipe.h"

#include <QImage>

namespace tensorscope {

enum class FigureFormat { Png, Svg, Pdf };

/// By the path's suffix.
std::optional<FigureFormat> figureFormatOf(const QString& path);
/// In lower case, without the dot.
QString suffixOf(const QString& path);

/// A PNG's pixels, which a worker will compress, or a finished SVG or PDF.
using RenderedFigure = std::variant<QImage, QByteArray>;

/// These draw, so they are for the GUI thread.
QImage renderImage(const Painting& painting, const FigureStyle& style);
RenderedFigure renderFigure(const Painting& painting, const FigureStyle& style, FigureFormat format);

void writeFigure(QIODevice& file, const RenderedFigure& figure);

} // namespace tensorscope
