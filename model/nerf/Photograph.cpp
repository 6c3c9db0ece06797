#include "model/nerf/Photograph.h"

#include "model/tensor/Tensor.h"

namespace tensorscope::nerf {
namespace {

/// Of `whole` pixels, those that the one at `index` of `fewer` covers. There is at least one.
std::pair<int, int> coveredBy(int index, int fewer, int whole)
{
    const auto edge = [&](int at) { return int(std::int64_t(at) * whole / fewer); };
    return {edge(index), std::max(edge(index + 1), edge(index) + 1)};
}

} // namespace

Photograph::Photograph(const Tensor& pixels)
    : m_size(int(pixels.shape().at(1)), int(pixels.shape().at(0)))
    , m_channels(int(pixels.shape().at(2)))
    , m_bytes(pixels.size())
{
    Q_ASSERT(pixels.dtype() == DType::UInt8);
    pixels.readRun(0, pixels.size(), m_bytes.data());
}

Rgb Photograph::colourAt(int column, int row, const Rgb& background) const
{
    const std::byte* pixel = &m_bytes[(std::size_t(row) * m_size.width() + column) * m_channels];
    const auto channel = [&](int index) { return float(std::to_integer<int>(pixel[index])) / 255; };
    const Rgb colour =
        m_channels < 3 ? Rgb(Rgb::Constant(channel(0))) : Rgb(channel(0), channel(1), channel(2));
    const float alpha = m_channels == 4 ? channel(3) : 1;
    return colour * alpha + background * (1 - alpha);
}

Picture Photograph::over(const Rgb& background, QSize size) const
{
    Picture picture = Picture::blank(size);
    for (int row = 0; row < size.height(); ++row) {
        const auto [top, bottom] = coveredBy(row, size.height(), m_size.height());
        for (int column = 0; column < size.width(); ++column) {
            const auto [left, right] = coveredBy(column, size.width(), m_size.width());
            Rgb sum = Rgb::Zero();
            for (int y = top; y < bottom; ++y) {
                for (int x = left; x < right; ++x)
                    sum += colourAt(x, y, background);
            }
            picture.setPixel(std::int64_t(row) * size.width() + column,
                             sum / float((bottom - top) * (right - left)), 0, 1, background);
        }
    }
    return picture;
}

} // namespace tensorscope::nerf
