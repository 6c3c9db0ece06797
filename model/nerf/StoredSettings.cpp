#include "model/nerf/StoredSettings.h"

#include "model/core/Numbers.h"

#include <QRegularExpression>

#include <cmath>

namespace tensorscope::nerf {

StoredSettings::StoredSettings(const Properties& properties, QString prefix)
    : m_properties(properties)
    , m_prefix(std::move(prefix))
{
}

bool StoredSettings::has(const QString& name) const
{
    return m_properties.contains(m_prefix + name);
}

bool StoredSettings::isEmpty() const
{
    return std::ranges::none_of(m_properties,
                                [this](const auto& item) { return item.first.startsWith(m_prefix); });
}

QString StoredSettings::text(const QString& name) const
{
    return has(name) ? propertyText(m_properties.at(m_prefix + name)) : QString();
}

bool StoredSettings::isOn(const QString& name) const
{
    return text(name).toLower() == u"true" || text(name) == u"1";
}

QString StoredSettings::required(const QString& name) const
{
    if (!has(name))
        throw Error(Text::tr("the setting \"%1\" is missing").arg(m_prefix + name));
    return text(name);
}

double StoredSettings::number(const QString& name, std::optional<double> fallback) const
{
    if (fallback && !has(name))
        return *fallback;
    const std::optional<double> value = parseNumber(required(name));
    if (!value || !std::isfinite(*value))
        throw Error(
            Text::tr("the setting \"%1\" is no number: %2").arg(m_prefix + name, text(name).left(80)));
    return *value;
}

int StoredSettings::integer(const QString& name, Interval allowed, std::optional<int> fallback) const
{
    const double value = number(name, fallback);
    if (!allowed.contains(value) || value != std::floor(value)) {
        throw Error(
            Text::tr("the setting \"%1\" is %2, where a whole number from %3 to %4 is expected")
                .arg(m_prefix + name, exactText(value), exactText(allowed.low), exactText(allowed.high)));
    }
    return int(value);
}

std::vector<double> StoredSettings::numbers(const QString& name, std::size_t count) const
{
    // PyTorch prints a tensor's device after its values: `cuda:0`.
    static const QRegularExpression numeral(R"((?<![\w:.])[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)");
    std::vector<double> values;
    for (const QRegularExpressionMatch& match : numeral.globalMatch(required(name)))
        values.push_back(parseNumber(match.captured()).value_or(NAN));
    if (values.size() != count
        || !std::ranges::all_of(values, [](double value) { return std::isfinite(value); }))
        throw Error(Text::tr("the setting \"%1\" is no list of %2 numbers")
                        .arg(m_prefix + name, QString::number(count)));
    return values;
}

void StoredSettings::requireAmong(const QString& name, const QStringList& supported) const
{
    if (has(name) && !supported.contains(text(name), Qt::CaseInsensitive)) {
        throw Error(Text::tr("the setting \"%1\" is %2, and only %3 is supported")
                        .arg(m_prefix + name, text(name).left(80), supported.join(Text::tr(" or "))));
    }
}

Eigen::Affine3d poseOf(const double* rows)
{
    Eigen::Affine3d pose = Eigen::Affine3d::Identity();
    pose.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>::Map(rows);
    return pose;
}

Result<DataFrame> nerfstudioFrame(const Properties& settings)
{
    return attempt([&] {
        const StoredSettings stored(settings, "dataparser_transforms.");
        if (stored.isEmpty())
            throw Error(Text::tr("the run's dataparser_transforms.json is missing"));
        return DataFrame{poseOf(stored.numbers("transform", 12).data()), stored.number("scale"), true};
    });
}

} // namespace tensorscope::nerf
