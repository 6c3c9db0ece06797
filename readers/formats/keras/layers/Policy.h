#pragma once

#include "readers/formats/keras/ConfigJson.h"

// The settings that every layer has. Of them, only the dtype policy bears on its output.
namespace tensorscope::keras {

/// `float32` or `mixed_float16`. Empty for a layer that has none.
QString policyName(const Arguments& settings);

/// Consumes them, and gives the dtype that the layer computes in, if it has one. Throws if it is quantized.
std::optional<DType> commonSettings(const Arguments& settings);

/// Floats become of the policy's type, if that is a float type too.
inference::Array autocast(const inference::Array& x, std::optional<DType> policy);

/// A layer that is a setting of another, such as a cell or an activation.
struct InnerLayer {
    InnerLayer(const Arguments& owner, const QString& setting);

    /// Empty for a class that is not Keras' own.
    QString type;
    Arguments settings;
    std::optional<DType> policy;
};

} // namespace tensorscope::keras
