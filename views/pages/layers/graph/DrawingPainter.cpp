#include "views/pages/layers/graph/DrawingPainter.h"

#include <QFontMetricsF>

namespace tensorscope {
namespace {

constexpr double cornerRadius = 6;
constexpr int textFlags = Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip;

struct BoxColors {
    QColor fill;
    QColor border;
    QColor title;
    QColor note;
};

/// Invalid for the families that only carry values along.
QColor hueOf(OpFamily family, const Theme& theme)
{
    static const std::map<OpFamily, int> paletteIndexes{
        {OpFamily::Layer, 0},     {OpFamily::Activation, 1}, {OpFamily::Normalization, 2},
        {OpFamily::Attention, 3}, {OpFamily::Pooling, 4},    {OpFamily::Embedding, 6}};
    return paletteIndexes.contains(family) ? theme.runColor(paletteIndexes.at(family)) : QColor();
}

class DrawingPainter {
public:
    DrawingPainter(QPainter& painter, const Drawing& drawing, const Theme& theme, bool showsText)
        : m_painter(painter)
        , m_drawing(drawing)
        , m_theme(theme)
        , m_showsText(showsText)
    {
    }

    void paintFrame(int index)
    {
        m_painter.setPen(QPen(m_theme.border, 1));
        m_painter.setBrush(frameFill(index));
        m_painter.drawRoundedRect(m_drawing.boxes[index].rect, cornerRadius + 2, cornerRadius + 2);
    }

    void paintEdge(const Drawing::Edge& edge, bool isMarked)
    {
        const QColor color = isMarked ? m_theme.accent : blend(m_theme.mutedText, m_theme.canvas, 0.2);
        m_painter.strokePath(edge.path, QPen(color, isMarked ? 1.7 : 1.1));
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(color);
        m_painter.drawPolygon(edge.arrow);
    }

    void paintLabel(const Drawing::Label& label)
    {
        m_painter.setFont(m_noteFont);
        m_painter.setPen(m_theme.mutedText);
        m_painter.drawText(label.rect, textFlags, label.text);
    }

    /// Over the edges, which enter a frame from above.
    void paintHeader(int index)
    {
        const Drawing::Box& box = m_drawing.boxes[index];
        const QRectF behind(box.rect.left() + 4, box.rect.top() + 4,
                            boxStyle::padding + boxStyle::toggleWidth + m_titles.horizontalAdvance(box.title),
                            boxStyle::titleHeight - 8);
        m_painter.fillRect(behind, withAlpha(frameFill(index), 0.85));
        paintWords(index, {frameFill(index), m_theme.border, m_theme.mutedText, m_theme.mutedText});
    }

    void paintBox(int index)
    {
        const Drawing::Box& box = m_drawing.boxes[index];
        const BoxColors colors = colorsOf(index);
        m_painter.setPen(QPen(colors.border, 1));
        m_painter.setBrush(colors.fill);
        // A repeat is a stack of cards.
        for (int card = box.badge.isEmpty() ? 0 : 2; card >= 0; --card)
            m_painter.drawRoundedRect(box.rect.adjusted(0, 2.5 * card, 4 * card, -2.5 * card),
                                      radiusOf(index), radiusOf(index));
        paintWords(index, colors);
    }

    void paintRing(int index, const QColor& color, double width)
    {
        m_painter.setPen(QPen(color, width));
        m_painter.setBrush(Qt::NoBrush);
        const double radius = radiusOf(index) + 1;
        m_painter.drawRoundedRect(m_drawing.boxes[index].rect.adjusted(-1, -1, 1, 1), radius, radius);
    }

private:
    double radiusOf(int index) const
    {
        const bool isRound =
            m_drawing.itemOf(index).family == OpFamily::Input || m_drawing.boxes[index].title.isEmpty();
        return isRound ? std::min(m_drawing.boxes[index].rect.height() / 2, 12.0) : cornerRadius;
    }

    /// Frames within frames alternate.
    QColor frameFill(int index) const
    {
        bool isShaded = true;
        for (int frame = m_drawing.boxes[index].frame; frame >= 0; frame = m_drawing.boxes[frame].frame)
            isShaded = !isShaded;
        return isShaded ? m_theme.panel : m_theme.canvas;
    }

    BoxColors colorsOf(int index) const
    {
        const Drawing::Box& box = m_drawing.boxes[index];
        const OutlineItem& item = m_drawing.itemOf(index);
        if (box.value && m_drawing.colorBar) {
            const QColor fill(m_drawing.colorBar->colors.colorOf(*box.value));
            const QColor ink = qGray(fill.rgb()) > 135 ? Theme::light().text : QColor(Qt::white);
            return {fill, blend(fill, m_theme.text, 0.25), ink, blend(ink, fill, 0.12)};
        }
        const bool isByType = m_drawing.color == GraphColor::Type;
        const QColor hue = !isByType      ? QColor()
                         : item.isGroup() ? m_theme.runColor(7)
                                          : hueOf(item.family, m_theme);
        if (!hue.isValid())
            return {m_theme.canvas, blend(m_theme.border, m_theme.mutedText, 0.45), m_theme.text,
                    m_theme.mutedText};
        return {blend(m_theme.canvas, hue, m_theme.isDark ? 0.24 : 0.15), blend(m_theme.canvas, hue, 0.75),
                m_theme.text, blend(m_theme.mutedText, m_theme.text, 0.35)};
    }

    void paintWords(int index, const BoxColors& colors)
    {
        const Drawing::Box& box = m_drawing.boxes[index];
        const bool isGroup = m_drawing.itemOf(index).isGroup();
        if (!m_showsText)
            return;
        QRectF line = box.header().adjusted(boxStyle::padding, 0, -boxStyle::padding, 0);
        if (isGroup) {
            paintToggle({line.left() + 3, line.center().y()}, box.isOpen, colors.note);
            line.setLeft(line.left() + boxStyle::toggleWidth);
        }
        const int flags = textFlags | (isGroup ? Qt::AlignLeft : Qt::AlignHCenter);
        m_painter.setFont(m_titleFont);
        m_painter.setPen(colors.title);
        m_painter.drawText(line, flags, box.title);
        if (!box.badge.isEmpty()) {
            const double width = m_titles.horizontalAdvance(box.badge) + 10;
            const double left = box.isOpen ? line.left() + m_titles.horizontalAdvance(box.title) + 8
                                           : line.right() - width + 4;
            const QRectF pill(left, line.center().y() - 8, width, 16);
            m_painter.setPen(Qt::NoPen);
            m_painter.setBrush(colors.title);
            m_painter.drawRoundedRect(pill, 8, 8);
            m_painter.setPen(colors.fill);
            m_painter.drawText(pill, textFlags | Qt::AlignHCenter, box.badge);
        }
        m_painter.setFont(m_noteFont);
        m_painter.setPen(colors.note);
        m_painter.drawText(QRectF(line.left(), line.bottom() - 4, line.width(), boxStyle::noteHeight), flags,
                           box.note);
    }

    void paintToggle(QPointF centre, bool isOpen, const QColor& color)
    {
        const QPolygonF chevron = isOpen ? QPolygonF({{-3.5, -1.5}, {0, 2}, {3.5, -1.5}})
                                         : QPolygonF({{-1.5, -3.5}, {2, 0}, {-1.5, 3.5}});
        m_painter.setPen(QPen(color, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        m_painter.drawPolyline(chevron.translated(centre));
    }

    QPainter& m_painter;
    const Drawing& m_drawing;
    const Theme& m_theme;
    bool m_showsText;
    QFont m_titleFont = boxStyle::titleFont();
    QFont m_noteFont = boxStyle::noteFont();
    QFontMetricsF m_titles{m_titleFont};
};

} // namespace

void paintDrawing(QPainter& painter, const Drawing& drawing, const Theme& theme, const QRectF& visible,
                  std::optional<int> hovered, bool showsText)
{
    const auto isInView = [&](const QRectF& rect) { return visible.intersects(rect.adjusted(-8, -8, 8, 8)); };
    std::vector<int> shown;
    for (int index = 0; index < std::ssize(drawing.boxes); ++index) {
        if (isInView(drawing.boxes[index].rect))
            shown.push_back(index);
    }

    painter.setRenderHint(QPainter::Antialiasing);
    DrawingPainter parts(painter, drawing, theme, showsText);
    for (const int index : shown) {
        if (drawing.boxes[index].isOpen)
            parts.paintFrame(index);
    }
    const std::optional<int> chosen = drawing.diagram.chosen;
    for (const Drawing::Edge& edge : drawing.edges) {
        if (isInView(edge.path.controlPointRect()))
            parts.paintEdge(edge, edge.from == chosen || edge.to == chosen);
    }
    for (const Drawing::Label& label : drawing.labels) {
        if (showsText && isInView(label.rect))
            parts.paintLabel(label);
    }
    for (const int index : shown) {
        drawing.boxes[index].isOpen ? parts.paintHeader(index) : parts.paintBox(index);
        if (drawing.boxes[index].matches > 0)
            parts.paintRing(index, withAlpha(theme.warning, index == chosen ? 0.35 : 0.9),
                            index == chosen ? 8 : 2);
        if (index == chosen || index == hovered)
            parts.paintRing(index, withAlpha(theme.accent, index == chosen ? 1 : 0.45), 2);
    }
}

} // namespace tensorscope
