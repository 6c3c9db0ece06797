#include "views/plot/Wrapping.h"

#include <QRegularExpression>
#include <QTextLayout>

namespace tensorscope {
namespace {

constexpr double captionGap = 6;
constexpr qsizetype mostCaptionLines = 4;

} // namespace

double textWidth(const QString& text, const QFont& font)
{
    return text.isEmpty() ? 0 : std::ceil(QFontMetricsF(font).horizontalAdvance(text));
}

QStringList wrappedLines(const QString& text, const QFont& font, double width, qsizetype mostLines,
                         QStringList& remarks)
{
    constexpr qsizetype mostMeasured = 4000;
    constexpr QChar mayBreak(0x200b);
    static const QRegularExpression joint(R"(([_:]|\.(?=\D)|[a-z](?=[A-Z][a-z]))(?=\w))");
    static const QRegularExpression danglingDot(QStringLiteral(R"(\A·\s*|\s*·\z)"));
    QString plain = text.left(mostMeasured).simplified();
    if (plain.isEmpty() || textWidth(plain, font) <= width)
        return plain.isEmpty() ? QStringList() : QStringList(plain);

    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    QTextLayout layout(plain.replace(joint, QString("\\1") + mayBreak), font);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        const bool isCut =
            lines.size() + 1 == mostLines && line.textStart() + line.textLength() < plain.size();
        const QString part =
            plain.mid(line.textStart(), isCut ? -1 : line.textLength()).remove(mayBreak).trimmed();
        if (isCut) {
            remarks << Text::tr("\"%1\" is too long, and was shortened").arg(text.simplified().left(200));
            return lines << QFontMetricsF(font).elidedText(part, Qt::ElideMiddle, width);
        }
        if (const QString kept = QString(part).remove(danglingDot); !kept.isEmpty())
            lines << kept;
    }
    return lines;
}

void paintTexts(QPainter& painter, const std::vector<FigureLayout::PlacedText>& texts, const Theme& theme)
{
    constexpr double descent = 3;
    for (const auto& [rect, text, font, isMuted] : texts) {
        // Made anew, as a worker may have laid the text out, unaware of PlainGlyphs.
        painter.setFont(figureFont(font.pixelSize(), font.weight()));
        painter.setPen(isMuted ? theme.mutedText : theme.text);
        painter.drawText(QPointF(rect.left(), rect.bottom() - descent), text);
    }
}

Caption::Caption(const QString& title, const QString& note, double width, bool isSmall)
{
    const QFont titleFont = figureFont(isSmall ? tickFontSize : 13, QFont::DemiBold);
    QFont noteFont = figureFont(tickFontSize);
    // A lone label, as of one slice of many, is better small than broken.
    if (isSmall && title.isEmpty() && textWidth(note, noteFont) > width)
        noteFont = figureFont(smallFontSize);
    const auto add = [&](const QString& text, const QFont& font, bool isMuted) {
        for (const QString& line : wrappedLines(text, font, width, mostCaptionLines, m_remarks)) {
            m_lines.push_back(
                {{0, height, textWidth(line, font), font.pixelSize() + 3.0}, line, font, isMuted});
            height = m_lines.back().rect.bottom();
        }
    };
    add(title, titleFont, false);
    const QRectF last = m_lines.empty() ? QRectF() : m_lines.back().rect;
    const double noteWidth = textWidth(note, noteFont);
    if (!m_lines.empty() && noteWidth > 0 && last.right() + captionGap + noteWidth <= width)
        m_lines.push_back(
            {{last.right() + captionGap, height - tickFontSize - 3, noteWidth, tickFontSize + 3},
             note,
             noteFont});
    else
        add(note, noteFont, true);
}

double Caption::widthOf(const QString& title, const QString& note)
{
    return textWidth(title, figureFont(tickFontSize, QFont::DemiBold))
         + textWidth(note, figureFont(tickFontSize)) + (title.isEmpty() || note.isEmpty() ? 0 : captionGap);
}

void Caption::placeAt(QPointF corner, FigureLayout& layout) const
{
    for (const FigureLayout::PlacedText& line : m_lines)
        layout.texts.emplace_back(line).rect.translate(corner);
    layout.remarks << m_remarks;
}

} // namespace tensorscope
