#include "views/export/FigureFile.h"

#include "views/common/Theme.h"
#include "views/export/Writing.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <cmath>

namespace tensorscope {
namespace {

constexpr int vectorResolution = 96;

void paintOn(Canvas canvas, const Painting& painting, FigureReport* report)
{
    canvas.report = report;
    painting(canvas);
}

QByteArray renderSvg(const Painting& painting, const FigureStyle& style, FigureReport* report)
{
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(vectorResolution);
    svg.setSize(style.pageSize().toSize());
    svg.setViewBox(QRectF(QPointF(), style.pageSize()));
    svg.setTitle("Tensorscope");
    svg.setDescription("");
    paintOn({svg, style}, painting, report);

    // Qt escapes markup in text, but lets through the control characters that XML forbids.
    static const QRegularExpression forbidden(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])");
    QString text = QString::fromUtf8(buffer.data());
    text.replace(forbidden, QStringLiteral("\ufffd"));
    text.replace("font-family=\"Inter\"", "font-family=\"Inter, Helvetica, Arial, sans-serif\"");
    return text.toUtf8();
}

QByteArray renderPdf(const Painting& painting, const FigureStyle& style, FigureReport* report)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator("Tensorscope");
    pdf.setResolution(vectorResolution);
    pdf.setPageSize(
        QPageSize(style.pageSize() / vectorResolution, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    // Qt finds the text for a PDF from its glyphs, and those that Inter substitutes for ( ) - = + have none.
    const PlainGlyphs plain;
    paintOn({pdf, style}, painting, report);
    return buffer.data();
}

} // namespace

QString withoutSuffix(const QString& path)
{
    const QString suffix = suffixOf(path);
    return suffix.isEmpty() ? path : path.chopped(suffix.size() + 1);
}

QString numberedPath(const QString& path, std::int64_t number, std::int64_t last)
{
    const auto digits = int(QString::number(last).size());
    return withoutSuffix(path) + QString("_%1.").arg(number, digits, 10, QChar('0')) + suffixOf(path);
}

QString suffixOf(const QString& path)
{
    const QString name = path.section('/', -1);
    return name.contains('.') ? name.section('.', -1).toLower() : QString();
}

QStringList figureSuffixes()
{
    return {"png", "svg", "pdf"};
}

std::optional<FigureFormat> figureFormatOf(const QString& path)
{
    const qsizetype index = figureSuffixes().indexOf(suffixOf(path));
    return index < 0 ? std::nullopt : std::optional(FigureFormat(index));
}

QImage DraftImage::finished(const Task& task) const
{
    QImage whole = image;
    for (const SlowPaint& paint : deferred) {
        QPainter painter(&whole);
        paint(painter, task);
    }
    return whole;
}

DraftImage draftImage(const Painting& painting, const FigureStyle& style, FigureReport* report)
{
    DraftImage draft{QImage(style.pixelSize(), QImage::Format_RGB32)};
    draft.image.fill(Qt::white);
    paintOn({draft.image, style, &draft.deferred}, painting, report);
    const int dotsPerMetre = int(std::lround(style.scale / style.magnification * vectorResolution / 0.0254));
    draft.image.setDotsPerMeterX(dotsPerMetre);
    draft.image.setDotsPerMeterY(dotsPerMetre);
    return draft;
}

RenderedFigure renderFigure(const Painting& painting, const FigureStyle& style, FigureFormat format,
                            FigureReport* report)
{
    if (format == FigureFormat::Png)
        return draftImage(painting, style, report);
    return format == FigureFormat::Svg ? renderSvg(painting, style, report)
                                       : renderPdf(painting, style, report);
}

void writeFigure(QIODevice& file, const RenderedFigure& figure, const Task& task)
{
    if (const auto* bytes = std::get_if<QByteArray>(&figure))
        return writeBytes(file, *bytes);
    writeFigure(file, std::get<DraftImage>(figure).finished(task));
}

void writeFigure(QIODevice& file, const QImage& image)
{
    // On a full disk, Qt's writer would leak, and libpng would print a line of its own.
    QBuffer encoded;
    if (!image.save(&encoded, "PNG"))
        throw Error(Text::tr("the picture could not be encoded as PNG"));
    writeBytes(file, encoded.data());
}

} // namespace tensorscope
