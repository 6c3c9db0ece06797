#pragma once

#include <QPaintEngine>
#include <QPainter>

namespace tensorscope::testing {

using NamedBoxes = std::vector<std::pair<QRectF, QString>>;

/// Keeps the boxes of the text that is drawn on it, from the baseline to the top of a capital.
class TextRecorder : public QPaintDevice, QPaintEngine {
public:
    TextRecorder()
        : QPaintEngine(AllFeatures)
    {
    }

    QPaintEngine* paintEngine() const override { return const_cast<TextRecorder*>(this); }

    NamedBoxes texts;

private:
    int metric(PaintDeviceMetric which) const override
    {
        return which == PdmDevicePixelRatio            ? 1
             : which == PdmDevicePixelRatioScaled      ? int(devicePixelRatioFScale())
             : which == PdmWidth || which == PdmHeight ? 4000
                                                       : 96;
    }
    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override { }
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override { }
    void drawPath(const QPainterPath&) override { }
    void drawPolygon(const QPointF*, int, PolygonDrawMode) override { }

    void drawTextItem(const QPointF& origin, const QTextItem& item) override
    {
        const double height = QFontMetricsF(item.font()).capHeight();
        const QRectF box(origin.x(), origin.y() - height, item.width(), height);
        if (!item.text().trimmed().isEmpty())
            texts.emplace_back(painter()->transform().mapRect(box), item.text());
    }
};

/// Says which boxes leave the bounds, and which meet.
inline QStringList clashesOf(const NamedBoxes& boxes, const QRectF& bounds)
{
    QStringList clashes;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const auto& [box, name] = boxes[index];
        const QString subject = QString("\"%1\" at %2, %3").arg(name).arg(box.x()).arg(box.y());
        if (!bounds.contains(box))
            clashes << subject + " is cut off";
        for (std::size_t other = 0; other < index; ++other) {
            if (box.intersects(boxes[other].first))
                clashes << subject + " meets " + boxes[other].second;
        }
    }
    return clashes;
}

/// The text that was recorded, and the layout's panels and colour bars.
template <class Layout>
NamedBoxes withPanelsAndBars(NamedBoxes boxes, const Layout& layout)
{
    for (const auto& panel : layout.panels)
        boxes.emplace_back(panel.area, "a panel");
    for (const auto& bar : layout.bars)
        boxes.emplace_back(bar.rect, "a colour bar");
    return boxes;
}

} // namespace tensorscope::testing
