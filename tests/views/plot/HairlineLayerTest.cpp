#include "views/plot/lines/HairlineLayer.h"

#include "support/Suite.h"

#include <QPainter>

namespace tensorscope::testing {

class HairlineLayerTest : public QObject {
    Q_OBJECT

    static constexpr QRgb paper = 0xffffffff;
    static constexpr QRgb red = 0xffff0000;
    static constexpr QRgb blue = 0xff0000ff;

    static QImage painted(const HairlineLayer& layer, QSize pixels, double pixelRatio)
    {
        QImage image(pixels, QImage::Format_RGB32);
        image.setDevicePixelRatio(pixelRatio);
        image.fill(paper);
        QPainter painter(&image);
        layer.paint(painter);
        painter.end();
        return image;
    }

private slots:
    void aSpikeFillsExactlyItsRows()
    {
        for (const auto& [top, bottom] : {std::pair(0, 199), {63, 64}, {64, 127}, {5, 5}, {60, 130}}) {
            HairlineLayer layer({0, 0, 3, 200}, 1);
            layer.drawUnder({QPointF(1.5, bottom + 0.5), QPointF(1.5, top + 0.5)}, red);
            const QImage image = painted(layer, {3, 200}, 1);
            for (int row = 0; row < image.height(); ++row) {
                QCOMPARE(image.pixel(1, row), row >= top && row <= bottom ? red : paper);
                QCOMPARE(image.pixel(2, row), paper);
            }
        }
    }

    void aLineIsCutWhereItLeavesTheArea()
    {
        HairlineLayer layer({0, 0, 10, 10}, 1);
        layer.drawUnder({QPointF(-1e9, 5.5), QPointF(2.5, 5.5), QPointF(2.5, 1e9), QPointF(7.5, 1e9),
                         QPointF(7.5, 2.5), QPointF(9.5, 2.5)},
                        red);
        const QImage image = painted(layer, {10, 10}, 1);
        for (const QPoint point : {QPoint(0, 5), {2, 9}, {7, 9}, {7, 2}, {9, 2}})
            QCOMPARE(image.pixel(point), red);
        QCOMPARE(image.pixel(5, 9), paper);
    }

    void aLaterLineLiesUnderAndReachesTheFarCorner()
    {
        HairlineLayer layer({0, 0, 10, 10}, 2);
        layer.drawUnder({QPointF(10, 5.25), QPointF(0, 5.25)}, red);
        layer.drawUnder({QPointF(0, 0), QPointF(10, 10)}, blue);
        const QImage image = painted(layer, {20, 20}, 2);
        for (int place = 0; place < 20; ++place)
            QCOMPARE(image.pixel(place, place), place == 10 ? red : blue);
        QCOMPARE(image.pixel(19, 0), paper);
    }
};

TENSORSCOPE_SUITE(HairlineLayerTest);

} // namespace tensorscope::testing

#include "HairlineLayerTest.moc"
