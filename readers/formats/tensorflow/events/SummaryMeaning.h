#pragma once

#include "model/core/Properties.h"
#include "model/run/LoggedSeries.h"

#include <string_view>

// What one value of a summary is, as Protobuf decodes it.
namespace tensorscope::tf {

namespace pb {
class SummaryValue;
}

/// The TensorBoard plugin that claims a tag's tensors.
enum class Plugin {
    None,
    Scalars,
    Histograms,
    Images,
    Audio,
    Text,
    PrCurves,
    Mesh,
    HParams,
    Trace,
    KerasModel,
    Other
};

using Number = std::variant<float, double, std::int64_t>;

const std::string& tagOf(const pb::SummaryValue& value);
/// The one that this value names. A tag's later values may name none, and then inherit it.
Plugin pluginOf(const pb::SummaryValue& value);
/// Nothing for a value that belongs to no series.
std::optional<SeriesKind> kindOf(const pb::SummaryValue& value, Plugin plugin);
/// Of a value whose kind is Scalar, in the narrowest form that is exact.
Number numberOf(const pb::SummaryValue& value);
Properties hparamsOf(const pb::SummaryValue& value);

} // namespace tensorscope::tf
