#include "views/pages/curves/summaries/LoggedImages.h"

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

LoggedImages LoggedImages::of(LoggedValues& values, const Task& task)
{
    LoggedImages logged;
    for (const Tensor& tensor : std::exchange(values.tensors, {})) {
        task.throwIfStopped();
        const Result<QImage> image = attempt([&] { return imageOfTensor(tensor); });
        if (image)
            logged.images.push_back(*image);
        else
            values.note = image.error().message();
    }
    if (logged.images.empty() && values.note.isEmpty())
        values.note = Text::tr("no images at this step");
    return logged;
}

std::vector<QRectF> LoggedImages::boxesIn(const QRectF& area) const
{
    if (images.empty())
        return {};
    const double aspect = double(images.front().width()) / images.front().height();
    const int count = int(images.size());
    const double gap = count > 16 ? 2 : 4;
    const auto cellFor = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return QSizeF((area.width() + gap) / columns - gap, (area.height() + gap) / rows - gap);
    };
    const auto heightFor = [&](int columns) {
        return std::min(cellFor(columns).height(), cellFor(columns).width() / aspect);
    };
    int columns = 1;
    for (int other = 2; other <= count; ++other)
        columns = heightFor(other) > heightFor(columns) ? other : columns;

    const QSizeF cell = cellFor(columns);
    std::vector<QRectF> boxes;
    for (int index = 0; index < count; ++index) {
        const auto [row, column] = std::div(index, columns);
        const QRectF room(
            area.topLeft() + QPointF(column * (cell.width() + gap), row * (cell.height() + gap)), cell);
        boxes.emplace_back(QPointF(), QSizeF(images[index].size()).scaled(cell, Qt::KeepAspectRatio))
            .moveCenter(room.center());
    }
    return boxes;
}

} // namespace tensorscope
