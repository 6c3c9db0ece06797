#pragma once

#include "views/plot/FigureLayout.h"

// Text that is broken into lines, so that none of it is lost.
namespace tensorscope {

double textWidth(const QString& text, const QFont& font);

/// Lines end after a word or a part of a name, and inside one only if it is wider than a line. Past
/// `mostLines`, the last one is elided and `remarks` says so.
QStringList wrappedLines(const QString& text, const QFont& font, double width, qsizetype mostLines,
                         QStringList& remarks);

void paintTexts(QPainter& painter, const std::vector<FigureLayout::PlacedText>& texts, const Theme& theme);

/// A title and its quieter note: on one line if they fit, else each on lines of its own.
struct Caption {
    Caption(const QString& title, const QString& note, double width, bool isSmall);

    /// What the two need to stand on one line.
    static double widthOf(const QString& title, const QString& note);
    void placeAt(QPointF corner, FigureLayout& layout) const;

    double height = 0;

private:
    std::vector<FigureLayout::PlacedText> m_lines;
    QStringList m_remarks;
};

} // namespace tensorscope
