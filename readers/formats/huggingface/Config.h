#pragma once

#include "model/inference/Arguments.h"

// A model's `config.json`, and the small files like it.
namespace tensorscope::huggingface {

using inference::Arguments;

/// Throws unless the text is a JSON object.
QVariantMap parseSettings(QByteArrayView json);

/// Consumes the keys that cannot change a result in any family, so that the rest can be refused.
void ignoreHarmlessKeys(const Arguments& config);

/// These throw unless the value is positive, and a size is within the limit.
std::int64_t sizeIn(const Arguments& config, const QString& key, std::optional<std::int64_t> otherwise = {});
double positiveIn(const Arguments& config, const QString& key, std::optional<double> otherwise = {});
std::int64_t blockCountIn(const Arguments& config, const QString& key);
/// One number, or a list of them.
std::vector<float> numbersIn(const Arguments& config, const QString& key);
/// The width's share for each head. Throws unless they are equal.
std::int64_t headSizeOf(std::int64_t width, std::int64_t heads);

} // namespace tensorscope::huggingface
