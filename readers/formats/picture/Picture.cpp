#include "readers/formats/picture/Picture.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"

#include <QBuffer>
#include <QImageReader>

namespace tensorscope {
namespace {

/// Qt's name for the encoding, or null. Naming it keeps Qt's other decoders away from the file.
const char* pictureEncoding(const QByteArray& head)
{
    if (head.startsWith("\x89PNG\r\n\x1a\n"))
        return "png";
    if (head.startsWith("GIF8"))
        return "gif";
    return head.startsWith("\xff\xd8\xff") ? "jpeg" : nullptr;
}

QImage readImage(QByteArray bytes)
{
    const char* const encoding = pictureEncoding(bytes);
    if (!encoding)
        throw Error(Text::tr("it is no PNG, JPEG or GIF picture"));
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer, encoding);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    if (std::int64_t(size.width()) * size.height() > limits::imagePixels) {
        const QString cause = Text::tr("a picture of %1 × %2 pixels is past the limit of %3 pixels");
        throw Error(cause.arg(size.width()).arg(size.height()).arg(groupedText(limits::imagePixels)));
    }
    // Qt's own limit is lower than ours, and its refusal does not say so.
    [[maybe_unused]] static const bool isQtLimitRaised = [] {
        QImageReader::setAllocationLimit(limits::imagePixels * sizeof(QRgba64) / limits::mebibyte);
        return true;
    }();
    QImage image = reader.read();
    if (image.isNull())
        throw Error(Text::tr("the picture cannot be decoded: %1").arg(reader.errorString()));
    return image;
}

std::pair<QImage::Format, int> channelsOf(const QImage& image)
{
    if (image.hasAlphaChannel())
        return {QImage::Format_RGBA8888, 4};
    const bool isStoredGrey = image.depth() <= 16 && image.isGrayscale();
    return isStoredGrey ? std::pair(QImage::Format_Grayscale8, 1) : std::pair(QImage::Format_RGB888, 3);
}

} // namespace

Tensor decodePicture(const ByteRange& bytes)
{
    return withErrorPath(bytes.path(), [&] {
        QImage image = readImage(bytes.readAll(limits::inflatedBytes));
        const auto [format, channels] = channelsOf(image);
        image.convertTo(format);

        std::vector<std::uint8_t> pixels;
        pixels.reserve(std::size_t(image.height()) * image.width() * channels);
        for (int row = 0; row < image.height(); ++row) {
            const uchar* const line = image.constScanLine(row);
            pixels.insert(pixels.end(), line, line + image.width() * channels);
        }
        return memoryTensor({image.height(), image.width(), channels}, std::move(pixels));
    });
}

Format pictureFormat()
{
    return {
        .name = Text::tr("Picture"),
        .globs = {"*.png", "*.jpg", "*.jpeg"},
        .recognises = [](const Probe& probe) { return pictureEncoding(probe.head) != nullptr; },
        .scan =
            [](const Probe& probe, const Task&) {
                return Catalog{.tensors = {{.tensor = decodePicture(probe.bytes), .role = Role::Other}},
                               .axisOrder = AxisOrder::ChannelsLast};
            },
    };
}

} // namespace tensorscope
