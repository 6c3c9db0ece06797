#include "views/export/FigureOptions.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr double pointsPerInch = 96;

QString shellWord(const QString& word)
{
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_./:=,+@%-]+\z)");
    if (harmless.match(word).hasMatch())
        return word;
    return '\'' + QString(word).replace('\'', R"('\'')") + '\'';
}

} // namespace

template <>
QString Spelling<FigureSize>::write(const FigureSize& value)
{
    static const QStringList suffixes{"", "mm", "in"};
    return exactText(value.width) + 'x' + exactText(value.height) + suffixes[int(value.unit)];
}

template <>
FigureSize Spelling<FigureSize>::read(const QString& text)
{
    static const QRegularExpression pattern(R"(\A([0-9.]+)(px|mm|in|)x([0-9.]+)(px|mm|in|)\z)");
    const QRegularExpressionMatch match = pattern.match(text.toLower().remove(' '));
    const auto width = parseNumber(match.captured(1));
    const auto height = parseNumber(match.captured(3));
    const QString unit = match.captured(4);
    if (!width || !height || (!match.captured(2).isEmpty() && match.captured(2) != unit))
        throw Error(Text::tr("\"%1\" is no size: write 900x560, 85x60mm or 3.3x2.4in").arg(text));
    if (unit == "mm")
        return {*width, *height, FigureSize::Unit::Millimetres};
    return {*width, *height, unit == "in" ? FigureSize::Unit::Inches : FigureSize::Unit::Pixels};
}

Fields FigureOptions::fields()
{
    return {
        field("size", size, "WxH", Text::tr("The figure's size in pixels, unless it ends in mm or in")),
        within({24, 2400},
               field("dpi", dpi, "N", Text::tr("Pixels an inch: 96, or 300 for a size in mm or in"))),
        field("title", title, "TEXT", Text::tr("The figure's title")),
        flag("no-title", hidesTitle, Text::tr("Leave the title out, for a figure that has a caption")),
    };
}

double FigureOptions::resolvedDpi() const
{
    return dpi.value_or(size.unit == FigureSize::Unit::Pixels ? pointsPerInch : 300);
}

FigureStyle FigureOptions::style() const
{
    const std::array unitsPerInch{resolvedDpi(), 25.4, 1.0};
    const QSizeF points =
        QSizeF(size.width, size.height) / unitsPerInch[std::size_t(size.unit)] * pointsPerInch;
    const double scale = resolvedDpi() / pointsPerInch;
    if (points.width() < 120 || points.height() < 90)
        throw Error(
            Text::tr("the figure is too small for its labels: it needs 120x90 pixels at 96 DPI, or 32x24mm"));

    const QSizeF pixels = points * scale;
    if (pixels.width() * pixels.height() > double(limits::imagePixels)
        || std::max(pixels.width(), pixels.height()) > 32000) {
        const QString cause =
            Text::tr("a figure of %1 by %2 pixels is past the limit of 32,000 a side and %3 in all");
        throw Error(cause.arg(roundedText(pixels.width()), roundedText(pixels.height()),
                              groupedText(limits::imagePixels)));
    }
    return {points, scale, title, hidesTitle};
}

QString commandLine(const FigureRecipe& recipe, const FigureOptions& options, const QString& output)
{
    QStringList line{"tensorscope"};
    QStringList flags = flagsOf(options);
    if (const Result<FigureStyle> style = attempt([&] { return options.style(); });
        style && recipe.isPixelsOnly)
        flags = {QString("--size=%1x%2").arg(style->pixelSize().width()).arg(style->pixelSize().height())};
    for (const QString& word : recipe.command + flags + QStringList{"-o", output})
        line << shellWord(word);
    return line.join(' ');
}

} // namespace tensorscope
