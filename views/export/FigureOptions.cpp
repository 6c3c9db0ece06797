#include "views/export/FigureOptions.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/spec/Workspace.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr double pointsPerInch = 96;
/// The 11 pixels of a tick's label, and what journals ask for.
constexpr double screenFontSize = 8.25;
constexpr double printFontSize = 7;
constexpr QLatin1String labelsKeyPrefix("figure:");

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

Fields FigureOptions::pageFields()
{
    return {
        field("size", size, "WxH", Text::tr("The figure's size in pixels, unless it ends in mm or in")),
        within({24, 2400},
               field("dpi", dpi, "N", Text::tr("Pixels an inch: 96, or 300 for a size in mm or in"))),
        within({4, 48}, field("font-size", fontSize, "PT",
                              Text::tr("The size of ticks and legends: 8.25, or 7 for a size in mm or in"))),
    };
}

Fields FigureOptions::labelFields()
{
    return {
        field("title", title, "TEXT", Text::tr("The figure's title")),
        flag("no-title", hidesTitle, Text::tr("Leave the title out, for a figure that has a caption")),
        field("x-label", edits.xLabel, "TEXT", Text::tr("The x axis's name, or none")),
        field("y-label", edits.yLabel, "TEXT", Text::tr("The y axis's name, or none")),
        field("right-label", edits.rightLabel, "TEXT", Text::tr("The second y axis's name, or none")),
        field("bar-label", edits.barLabel, "TEXT", Text::tr("The colour bar's name, or none")),
        field("x-limits", edits.xLimits, "LO,HI", Text::tr("Where the figure's x axis begins and ends")),
        field("y-limits", edits.yLimits, "LO,HI", Text::tr("Where the figure's y axis begins and ends")),
        choice("legend", edits.legend,
               {"below", "above", "right", "top-left", "top-right", "bottom-left", "bottom-right", "none"},
               Text::tr("Where the legend goes; a corner is inside the axes")),
        field("legend-text", edits.legendTexts, "ENTRY=TEXT",
              Text::tr("Other words for an entry of the legend, or none")),
    };
}

double FigureOptions::resolvedFontSize() const
{
    return fontSize.value_or(size.unit == FigureSize::Unit::Pixels ? screenFontSize : printFontSize);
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
    const double magnification = resolvedFontSize() / screenFontSize;
    if (points.width() < 100 * magnification || points.height() < 75 * magnification)
        throw Error(Text::tr("the figure is too small for type of %1 points").arg(resolvedFontSize()));
    return {.size = points / magnification,
            .scale = scale * magnification,
            .title = title,
            .hidesTitle = hidesTitle,
            .isForFile = true,
            .magnification = magnification,
            .edits = edits};
}

FigureOptions figureOptionsOf(const Workspace& workspace, const QString& figure)
{
    auto options = workspace.spec<FigureOptions>();
    if (const auto own = workspace.specs.find(labelsKeyPrefix + figure); own != workspace.specs.end())
        applySettings(own->second, options.labelFields());
    return options;
}

void setFigureOptions(Workspace& workspace, const QString& figure, const FigureOptions& options)
{
    // A released workspace has one title for all figures. It stays theirs until it is changed.
    const QString commonTitle = workspace.spec<FigureOptions>().title;
    const bool keepsTitle = options.title == commonTitle;
    workspace.setSpec(FigureOptions{options.size, options.dpi, keepsTitle ? commonTitle : QString(),
                                    options.hidesTitle, options.fontSize});
    const Settings own =
        settingsOf(FigureOptions{.title = keepsTitle ? QString() : options.title, .edits = options.edits});
    if (own.empty())
        workspace.specs.erase(labelsKeyPrefix + figure);
    else
        workspace.specs[labelsKeyPrefix + figure] = own;
}

void checkFigureOptions(const Workspace& workspace)
{
    for (const auto& [key, settings] : workspace.specs) {
        if (key == FigureOptions::key || key.startsWith(labelsKeyPrefix))
            specFrom<FigureOptions>(settings);
    }
}

QString commandLine(const FigureRecipe& recipe, const FigureOptions& options, const QString& output)
{
    QStringList line{"tensorscope"};
    QStringList flags = flagsOf(options);
    if (const Result<FigureStyle> style = attempt([&] { return options.style(); });
        style && recipe.isPixelsOnly)
        flags = {QString("--size=%1x%2").arg(style->pixelSize().width()).arg(style->pixelSize().height())};
    // What follows a sheet's -- is its panels'.
    const qsizetype end =
        recipe.command.contains("--") ? recipe.command.indexOf("--") : recipe.command.size();
    for (const QString& word :
         recipe.command.first(end) + flags + QStringList{"-o", output} + recipe.command.sliced(end))
        line << shellWord(word);
    return line.join(' ');
}

} // namespace tensorscope
