#include "views/common/Theme.h"

#include "model/plot/RunPalette.h"
#include "views/common/FlatStyle.h"

#include <QApplication>
#include <QToolTip>
#include <QWidget>

#include <array>
#include <cmath>

namespace tensorscope {
namespace {

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.canvas, theme.panel);
    palette.setColor(QPalette::Base, theme.canvas);
    palette.setColor(QPalette::AlternateBase, blend(theme.canvas, theme.panel, 0.6));
    palette.setColor(QPalette::Mid, theme.border);
    palette.setColor(QPalette::Highlight, blend(theme.canvas, theme.accent, theme.isDark ? 0.32 : 0.18));
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::LinkVisited, theme.accent);
    palette.setColor(QPalette::ToolTipBase, theme.canvas);
    palette.setColor(QPalette::PlaceholderText, theme.mutedText);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, blend(theme.mutedText, theme.panel, 0.35));
    }
    return palette;
}

} // namespace

const Theme& Theme::light()
{
    static const Theme theme{.isDark = false,
                             .canvas = QColor(0xffffff),
                             .panel = QColor(0xf4f6f9),
                             .border = QColor(0xd5dae2),
                             .grid = QColor(0xe9ecf1),
                             .text = QColor(0x1c2330),
                             .mutedText = QColor(0x626d7e),
                             .accent = QColor(0x2463d6),
                             .warning = QColor(0xa86200),
                             .error = QColor(0xc62f3a)};
    return theme;
}

const Theme& Theme::dark()
{
    static const Theme theme{.isDark = true,
                             .canvas = QColor(0x14171d),
                             .panel = QColor(0x1c2028),
                             .border = QColor(0x363d4a),
                             .grid = QColor(0x262b35),
                             .text = QColor(0xe3e7ee),
                             .mutedText = QColor(0x96a0b1),
                             .accent = QColor(0x6ba3ff),
                             .warning = QColor(0xf0b24a),
                             .error = QColor(0xff7a80)};
    return theme;
}

const Theme& Theme::of(const QWidget* widget)
{
    return widget->palette().color(QPalette::Base).lightness() < 128 ? dark() : light();
}

QColor Theme::runColor(int index) const
{
    return {runRgb(index, isDark)};
}

void applyTheme(const Theme& theme)
{
    if (!dynamic_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    QApplication::setFont(figureFont(13));
    QApplication::setPalette(paletteOf(theme));
    QToolTip::setPalette(paletteOf(theme));
}

namespace {
thread_local int plainGlyphUsers = 0;
}

PlainGlyphs::PlainGlyphs()
{
    ++plainGlyphUsers;
}

PlainGlyphs::~PlainGlyphs()
{
    --plainGlyphUsers;
}

QFont figureFont(int pixelSize, QFont::Weight weight)
{
    QFont font;
    font.setFamilies({"Inter", "DejaVu Sans"});
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(pixelSize);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setStyleStrategy(QFont::StyleStrategy(QFont::NoSubpixelAntialias
                                               | (plainGlyphUsers > 0 ? QFont::PreferNoShaping : 0)));
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
    // These releases shape the text all the same.
    if (plainGlyphUsers > 0) {
        for (const QFont::Tag feature : {QFont::Tag("calt"), QFont::Tag("liga"), QFont::Tag("ccmp")})
            font.setFeature(feature, 0);
    }
#endif
    return font;
}

QColor withAlpha(QColor color, double alpha)
{
    color.setAlphaF(float(alpha));
    return color;
}

QColor blend(const QColor& from, const QColor& to, double fraction)
{
    const auto mix = [fraction](int start, int end) {
        return int(std::lround(std::lerp(start, end, fraction)));
    };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

} // namespace tensorscope
