#include "views/plot/Titles.h"

#include "views/common/Elision.h"

namespace tensorscope {
namespace {

constexpr int titleSize = 13;
constexpr int noteSize = 12;

int advanceOf(const QFont& font, const QString& text)
{
    return text.isEmpty() ? 0 : QFontMetrics(font).horizontalAdvance(text) + 1;
}

} // namespace

void paintTitle(QPainter& painter, const QRectF& area, const QString& title, const QString& note,
                const Theme& theme, const NameSet& names)
{
    const bool isSmall = area.height() < titleHeight;
    const QFont titleFont = figureFont(isSmall ? 11 : titleSize, QFont::DemiBold);
    const QFont noteFont = figureFont(isSmall ? 11 : noteSize);
    const double gap = isSmall ? 5 : 9;
    const auto draw = [&](const QString& text, const QFont& font, const QColor& color, double left,
                          double room, Qt::TextElideMode mode) {
        const QString name = text.section("  ·  ", 0, 0);
        const bool isLongName = names.contains(name) && advanceOf(font, name) > room;
        const QString shown =
            isLongName ? elidedAmong(names, name, font, room)
                       : QFontMetrics(font).elidedText(text, name == text ? mode : Qt::ElideRight, int(room));
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(area.adjusted(left, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine, shown);
        return shown.isEmpty() ? 0 : advanceOf(font, shown) + gap;
    };
    const double besideNote = std::max(area.width() * 0.6, area.width() - advanceOf(noteFont, note) - gap);
    const double taken =
        draw(title, titleFont, theme.text, 0, note.isEmpty() ? area.width() : besideNote, Qt::ElideMiddle);
    // Panels' notes are mostly names, which may differ at either end.
    const Qt::TextElideMode cut = isSmall && !title.isEmpty() ? Qt::ElideMiddle : Qt::ElideRight;
    draw(note, noteFont, theme.mutedText, taken, area.width() - taken, cut);
}

bool fitsBesideTitle(double width, const QString& title, const QString& note)
{
    return note.isEmpty()
        || advanceOf(figureFont(titleSize, QFont::DemiBold), title) + 10
                   + advanceOf(figureFont(noteSize), note)
               < width;
}

} // namespace tensorscope
