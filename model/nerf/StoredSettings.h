#pragma once

#include "model/core/Error.h"
#include "model/core/Properties.h"
#include "model/nerf/Pinhole.h"

namespace tensorscope::nerf {

/// Reads those of a side file's settings, or of a checkpoint's plain values, whose names share a prefix. It
/// throws for one that is missing and has no default, or is of no use.
class StoredSettings {
public:
    StoredSettings(const Properties& properties, QString prefix);

    bool has(const QString& name) const;
    bool isEmpty() const;
    /// Empty if it is missing.
    QString text(const QString& name) const;
    bool isOn(const QString& name) const;
    double number(const QString& name, std::optional<double> fallback = {}) const;
    int integer(const QString& name, Interval allowed, std::optional<int> fallback = {}) const;
    /// All the numbers in a list, however it is nested and bracketed. There must be `count`.
    std::vector<double> numbers(const QString& name, std::size_t count) const;
    /// Throws if it is set to anything but one of `supported`, in any case.
    void requireAmong(const QString& name, const QStringList& supported) const;

private:
    QString required(const QString& name) const;

    const Properties& m_properties;
    QString m_prefix;
};

/// Of twelve numbers: three rows of four.
Eigen::Affine3d poseOf(const double* rows);

/// From a nerfstudio run's `dataparser_transforms.json`.
Result<DataFrame> nerfstudioFrame(const Properties& settings);

} // namespace tensorscope::nerf
