#include "views/pages/curves/summaries/LoggedImages.h"

#include "views/pages/curves/FigureFrame.h"

namespace tensorscope {
namespace {

QImage imageOfTensor(const Tensor& tensor)
{
    const Shape& shape = tensor.shape();
    if (tensor.dtype() != DType::UInt8 || tensor.rank() != 3 || shape[2] > 4 || tensor.size() == 0)
        throw Error(Text::tr("an image cannot have the shape %1").arg(shapeText(shape)));
    const std::vector<std::byte> bytes = tensor.readElements(wholeRegion(shape));
    const std::int64_t channels = shape[2];
    const bool isGrey = channels < 3;
    const bool hasAlpha = channels % 2 == 0;

    const QSize size{int(shape[1]), int(shape[0])};
    QImage image(size, hasAlpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    if (image.isNull())
        throw Error(Text::tr("an image of %1 is too large to show").arg(shapeText(shape)));
    const auto* pixel = reinterpret_cast<const std::uint8_t*>(bytes.data());
    for (int row = 0; row < image.height(); ++row) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(row));
        for (int column = 0; column < image.width(); ++column, pixel += channels)
            line[column] = qRgba(pixel[0], pixel[isGrey ? 0 : 1], pixel[isGrey ? 0 : 2],
                                 hasAlpha ? pixel[channels - 1] : 255);
    }
    return image;
}

} // namespace

LoggedImages LoggedImages::of(LoggedValues values, const Task& task)
{
    LoggedImages logged{std::move(values), {}};
    for (const Tensor& tensor : std::exchange(logged.values.tensors, {})) {
        task.throwIfStopped();
        const Result<QImage> image = attempt([&] { return imageOfTensor(tensor); });
        if (image)
            logged.images.push_back(*image);
        else
            logged.values.note = image.error().message();
    }
    if (logged.images.empty() && logged.values.note.isEmpty())
        logged.values.note = Text::tr("no images at this step");
    return logged;
}

std::vector<QRectF> LoggedImages::boxesIn(const QRectF& area) const
{
    if (images.empty())
        return {};
    const double aspect = double(images.front().width()) / images.front().height();
    std::vector<QRectF> boxes = tiled(area, int(images.size()), aspect, images.size() > 16 ? 2 : 4);
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const QPointF centre = boxes[index].center();
        boxes[index].setSize(QSizeF(images[index].size()).scaled(boxes[index].size(), Qt::KeepAspectRatio));
        boxes[index].moveCenter(centre);
    }
    return boxes;
}

} // namespace tensorscope
