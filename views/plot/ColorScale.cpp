#include "views/plot/ColorScale.h"

#include "model/core/Text.h"
#include "views/common/Theme.h"

namespace tensorscope {
namespace {

using ColorTable = std::array<QRgb, 256>;

ColorTable tableThrough(const std::vector<QRgb>& stops)
{
    ColorTable table{};
    for (std::size_t index = 0; index < table.size(); ++index) {
        const double position = double(index) / 255 * double(stops.size() - 1);
        const std::size_t stop = std::min(std::size_t(position), stops.size() - 2);
        table[index] = blend(QColor(stops[stop]), QColor(stops[stop + 1]), position - double(stop)).rgb();
    }
    return table;
}

// Evenly spaced samples of viridis and magma (Smith and van der Walt, CC0), Turbo (Google, Apache-2.0)
// and ColorBrewer's RdBu (Brewer, Apache-2.0).
const ColorTable& colorTable(ColorMap map)
{
    static const std::array tables{
        tableThrough({0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e, 0x1f9e89, 0x35b779, 0x6ece58,
                      0xb5de2b, 0xfde725}),
        tableThrough({0x000004, 0x180f3d, 0x440f76, 0x721f81, 0x9e2f7f, 0xcd4071, 0xf1605d, 0xfd9668,
                      0xfeca8d, 0xfcfdbf}),
        tableThrough({0x000000, 0xffffff}),
        tableThrough({0x30123b, 0x4145ab, 0x4675ed, 0x39a2fc, 0x1bcfd4, 0x24eca6, 0x61fc6c, 0xa4fc3b,
                      0xd1e834, 0xf3c63a, 0xfe9b2d, 0xf36315, 0xd93806, 0xb11901, 0x7a0402}),
        tableThrough({0x053061, 0x2166ac, 0x4393c3, 0x92c5de, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xf4a582,
                      0xd6604d, 0xb2182b, 0x67001f}),
    };
    return tables[int(map) - int(ColorMap::Viridis)];
}

} // namespace

ColorScale::ColorScale(ValueScale scale, ColorMap map)
    : m_scale(scale)
    , m_table(&colorTable(resolvedMap(map, scale.range())))
{
}

QStringList colorMapLabels()
{
    return {Text::tr("Automatic"), Text::tr("Viridis"), Text::tr("Magma"),
            Text::tr("Grey"),      Text::tr("Turbo"),   Text::tr("Diverging")};
}

QStringList scaleKindLabels()
{
    return {Text::tr("Linear"), Text::tr("Logarithmic"), Text::tr("Symmetric log")};
}

} // namespace tensorscope
