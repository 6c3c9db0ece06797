#pragma once

#include <QString>

#include <cstdint>

namespace tensorscope {

// A run's colour is a number: a place in the palette, which has a shade for each theme, or an exactColor().

inline constexpr int firstExactColor = 1 << 24;

/// For `0xRRGGBB`.
inline constexpr int exactColor(std::uint32_t rgb)
{
    return firstExactColor | int(rgb & 0xffffff);
}

/// The first eight places can be told apart by colour-blind people. After twenty, the colours come again.
std::uint32_t runRgb(int color, bool isDark);
bool colorsLookAlike(int first, int second);

/// `3` or `#0072b2`. Reading throws for anything else.
QString colorText(int color);
int readColor(const QString& text);

} // namespace tensorscope
