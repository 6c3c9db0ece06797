#include "readers/formats/picture/Picture.h"

#include "readers/Registry.h"
#include "support/Fixtures.h"
#include "support/Suite.h"

#include <QBuffer>
#include <QImage>

namespace tensorscope::testing {

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void channelsAreThoseOfTheFile()
    {
        const Tensor rgb = decodePicture(encoded(QImage::Format_RGB888, {10, 20, 30}, "png"));
        QCOMPARE(rgb.shape(), Shape({2, 3, 3}));
        QCOMPARE(rgb.readValues<float>({{1}, {2}, {0, 3}}), std::vector<float>({10, 20, 30}));
        QCOMPARE(decodePicture(encoded(QImage::Format_RGB888, Qt::black, "png")).shape().back(), 3);
        QCOMPARE(decodePicture(encoded(QImage::Format_Grayscale8, Qt::white, "jpeg")).shape().back(), 1);
        QCOMPARE(decodePicture(encoded(QImage::Format_RGBA8888, {1, 2, 3, 4}, "png")).textAt({0, 0, 3}), "4");
    }

    void onlyThoseWhoAskGetAPictureAsATensor()
    {
        const Probe probe = probeOf(encoded(QImage::Format_RGB888, Qt::red, "png"));
        QVERIFY(!recognise(probe));
        QVERIFY(pictureFormat().recognises(probe));
        QVERIFY(pictureFormat().scan(probe, {}).isOneUnnamedArray());
    }

    void aCutOffPictureIsNamed()
    {
        const ByteRange intact = encoded(QImage::Format_RGB888, Qt::red, "png");
        VERIFY_CONTAINS(errorOf([&] { decodePicture(intact.slice(0, 20)); }),
                        "picture: the picture cannot be decoded");
    }

private:
    static ByteRange encoded(QImage::Format format, const QColor& colour, const char* encoding)
    {
        QImage image(3, 2, format);
        image.fill(colour);
        QBuffer buffer;
        image.save(&buffer, encoding);
        return ByteRange(buffer.data(), "picture");
    }
};

TENSORSCOPE_SUITE(PictureTest);

} // namespace tensorscope::testing

#include "PictureTest.moc"
