#include "model/plot/RunPalette.h"

#include "model/core/Error.h"
#include "model/core/Numbers.h"

#include <QRegularExpression>

#include <array>

namespace tensorscope {
namespace {

// The first eight are after Okabe and Ito's palette, with its yellow and black changed to show on both
// backgrounds. Each further one is the farthest, in OKLab, from all before it.
constexpr std::array<std::uint32_t, 20> onLight{
    0x0072b2, 0xe07b00, 0x009e73, 0xcc5fa0, 0x4ab0e6, 0xc43d00, 0x9a8f00, 0x5b5b78, 0x3bd347, 0x5601ae,
    0x215605, 0x87013a, 0x8f5cf7, 0xde9ca9, 0x9e0799, 0xf277fe, 0x9ebc87, 0x7d4b05, 0x084491, 0xaa8dde};
constexpr std::array<std::uint32_t, 20> onDark{
    0x4a9ff0, 0xf5a033, 0x2fc79a, 0xe58fc2, 0x9fdcff, 0xf0663a, 0xe6dc55, 0xb0b0c8, 0x66f66b, 0x814be5,
    0x4f853b, 0xbd4266, 0xb096ff, 0xffbfcb, 0xd04ac9, 0xf9b9fe, 0xc0dfa8, 0xac773d, 0x3c73c5, 0xcdb3fd};

} // namespace

std::uint32_t runRgb(int color, bool isDark)
{
    if (color >= firstExactColor)
        return std::uint32_t(color) & 0xffffff;
    return (isDark ? onDark : onLight)[std::size_t(color) % onLight.size()];
}

bool colorsLookAlike(int first, int second)
{
    constexpr int safeColors = 8;
    constexpr int leastDistance = 170;
    if (first < safeColors && second < safeColors)
        return first == second;
    const auto squared = [&](int shift) {
        const int change =
            int(runRgb(first, false) >> shift & 0xff) - int(runRgb(second, false) >> shift & 0xff);
        return change * change;
    };
    // The eye weighs green most, and red least.
    return 2 * squared(16) + 4 * squared(8) + 3 * squared(0) < leastDistance * leastDistance;
}

QString colorText(int color)
{
    return color < firstExactColor ? QString::number(color)
                                   : QString("#%1").arg(runRgb(color, false), 6, 16, QChar('0'));
}

int readColor(const QString& text)
{
    static const QRegularExpression hex(R"(\A\s*#([0-9a-fA-F]{6})\s*\z)");
    if (const QRegularExpressionMatch match = hex.match(text); match.hasMatch())
        return exactColor(match.captured(1).toUInt(nullptr, 16));
    const std::int64_t place = parseInteger(text).value_or(-1);
    if (place < 0 || place >= firstExactColor)
        throw Error(
            Text::tr("\"%1\" is no colour: write #rrggbb, or a place in the palette, which count from 0")
                .arg(text));
    return int(place);
}

} // namespace tensorscope
