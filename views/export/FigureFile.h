#pragma once

#include "views/export/FigureRecipe.h"

#include <QImage>

#include <optional>
#include <variant>

namespace tensorscope {

enum class FigureFormat { Png, Svg, Pdf };

/// In the order of the enumeration.
QStringList figureSuffixes();
/// By the path's suffix.
std::optional<FigureFormat> figureFormatOf(const QString& path);
/// In lower case, without the dot.
QString suffixOf(const QString& path);
QString withoutSuffix(const QString& path);
/// For one file of a series: `lego_007.png`, with as many digits as `last` has.
QString numberedPath(const QString& path, std::int64_t number, std::int64_t last);

/// A figure's pixels, as far as the GUI thread must draw them.
struct DraftImage {
    QImage image;
    std::vector<SlowPaint> deferred;

    /// Any thread may call it.
    QImage finished(const Task& task = {}) const;
};

/// Pixels, which a worker will finish and compress, or a whole SVG or PDF.
using RenderedFigure = std::variant<DraftImage, QByteArray>;

/// These draw with widgets, so they are for the GUI thread.
DraftImage draftImage(const Painting& painting, const FigureStyle& style, FigureReport* report = nullptr);
RenderedFigure renderFigure(const Painting& painting, const FigureStyle& style, FigureFormat format,
                            FigureReport* report = nullptr);

void writeFigure(QIODevice& file, const RenderedFigure& figure, const Task& task = {});
void writeFigure(QIODevice& file, const QImage& image);

} // namespace tensorscope
