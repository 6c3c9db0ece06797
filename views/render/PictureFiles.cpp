#include "views/render/PictureFiles.h"

#include "model/tensor/Sources.h"
#include "views/export/DataWriters.h"
#include "views/export/FigureFile.h"
#include "views/plot/ColorScale.h"

namespace tensorscope::nerf {
namespace {

/// Viridis, from yellow for the nearest surface to violet for the farthest; white where there is none.
QImage depthImage(const Picture& picture)
{
    const auto isClear = [&](std::size_t index) { return picture.opacity[index] < 0.5F; };
    const auto nearness = [&](std::size_t index) { return picture.opacity[index] / picture.depth[index]; };
    Interval range;
    for (std::size_t index = 0; index < picture.depth.size(); ++index) {
        if (!isClear(index) && std::isfinite(nearness(index)))
            range.include(nearness(index));
    }
    const ColorScale colors;
    return imageOfPixels(picture.size, [&](std::size_t index) {
        if (std::isnan(picture.depth[index]))
            return ColorScale::nanColor;
        return isClear(index) ? qRgb(255, 255, 255) : colors.colorAt(range.fractionOf(nearness(index)));
    });
}

} // namespace

QImage imageOfPixels(QSize size, const std::function<QRgb(std::size_t)>& colorOf)
{
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull())
        throw std::bad_alloc();
    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (std::size_t index = 0; index < std::size_t(size.width()) * size.height(); ++index)
        pixels[index] = colorOf(index);
    return image;
}

QImage colourImage(const Picture& picture)
{
    return imageOfPixels(picture.size, [&](std::size_t index) {
        const Rgb colour = Rgb(&picture.colour[3 * index]) * 255;
        return colour.allFinite() ? qRgb(qRound(colour[0]), qRound(colour[1]), qRound(colour[2]))
                                  : ColorScale::nanColor;
    });
}

std::vector<DataFile> pictureFiles(const std::function<Picture(const Task&)>& render, bool showsDepth)
{
    const auto writeImage = [=](QIODevice& file, const Task& task) {
        writeFigure(file, showsDepth ? depthImage(render(task)) : colourImage(render(task)));
    };
    const auto writeValues = [=](QIODevice& file, const Task& task) {
        Picture picture = render(task);
        Shape shape{picture.size.height(), picture.size.width()};
        if (!showsDepth)
            shape.push_back(3);
        writeNpy(file, memoryTensor(shape, std::move(showsDepth ? picture.depth : picture.colour)), task);
    };
    const QString description = showsDepth ? Text::tr("Depth") : Text::tr("Colour");
    return {{description, "png", writeImage, true}, {description, "npy", writeValues, true}};
}

} // namespace tensorscope::nerf
