#pragma once

#include <QColor>
#include <QFont>

class QWidget;

namespace tensorscope {

/// The colours that figures and widgets draw with. Exported figures always use the light ones.
struct Theme {
    bool isDark;
    /// Behind pages and plots.
    QColor canvas;
    /// Behind the side panels and bars.
    QColor panel;
    QColor border;
    QColor grid;
    QColor text;
    QColor mutedText;
    QColor accent;
    QColor warning;
    QColor error;

    static const Theme& light();
    static const Theme& dark();
    /// The one that the widget's palette is from. A widget gets QEvent::PaletteChange when that changes.
    static const Theme& of(const QWidget* widget);

    /// For `Workspace::colorIndex`. The first eight can be told apart by colour-blind people.
    QColor runColor(int index) const;
};

/// Sets the application's style, palette and font.
void applyTheme(const Theme& theme);

/// Sized in pixels, so that a figure is laid out alike on every device.
QFont figureFont(int pixelSize = 12, QFont::Weight weight = QFont::Normal);
/// While one lives, this thread's figure fonts draw each character with its own glyph.
class PlainGlyphs {
public:
    PlainGlyphs();
    ~PlainGlyphs();
    Q_DISABLE_COPY_MOVE(PlainGlyphs)
};

QColor withAlpha(QColor color, double alpha);
/// `fraction` of the way from one to the other.
QColor blend(const QColor& from, const QColor& to, double fraction);

} // namespace tensorscope
