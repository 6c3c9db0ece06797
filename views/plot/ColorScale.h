#pragma once

#include "model/plot/ValueScale.h"

#include <QRgb>

#include <array>
#include <cmath>
#include <vector>

namespace tensorscope {

/// Turns values into colours. Values beyond the range take its end colours; NaN and ±Inf have their own,
/// which are in none of the maps.
class ColorScale {
public:
    static constexpr QRgb nanColor = 0xffff2fd2;
    static constexpr QRgb positiveInfColor = 0xff00ff2a;
    static constexpr QRgb negativeInfColor = 0xff00f0ff;

    /// `ColorMap::Automatic` is diverging if the range lies on both sides of 0.
    explicit ColorScale(ValueScale scale = ValueScale(), ColorMap map = ColorMap::Viridis);

    const ValueScale& scale() const { return m_scale; }

    QRgb colorAt(double fraction) const
    {
        return (*m_table)[fraction > 0 ? std::size_t(std::min(fraction * 256, 255.0)) : 0];
    }

    QRgb colorOf(double value) const
    {
        if (std::isfinite(value))
            return colorAt(m_scale.fractionOf(value));
        if (std::isnan(value))
            return nanColor;
        return value > 0 ? positiveInfColor : negativeInfColor;
    }

    bool operator==(const ColorScale&) const = default;

private:
    ValueScale m_scale;
    const std::array<QRgb, 256>* m_table;
};

/// Which of the special colours a colour bar should explain.
struct SpecialValues {
    bool nan = false;
    bool positiveInf = false;
    bool negativeInf = false;
    /// There is no finite value, so the bar would explain nothing and is left out.
    bool areAll = false;

    void include(const SpecialValues& other);
    /// The colour and name of each that is present.
    std::vector<std::pair<QRgb, QString>> keys() const;
};

/// For combo boxes, in the order of the enumerations.
QStringList colorMapLabels();
QStringList scaleKindLabels();

} // namespace tensorscope
