#include "readers/formats/tensorflow/events/SummaryMeaning.h"

#include "readers/formats/tensorflow/proto/event.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {
namespace {

constexpr std::pair<std::string_view, Plugin> pluginNames[] = {
    {"", Plugin::None},
    {"scalars", Plugin::Scalars},
    {"histograms", Plugin::Histograms},
    {"images", Plugin::Images},
    {"audio", Plugin::Audio},
    {"text", Plugin::Text},
    {"pr_curves", Plugin::PrCurves},
    {"mesh", Plugin::Mesh},
    {"hparams", Plugin::HParams},
    {"graph_run_metadata", Plugin::Trace},
    {"graph_run_metadata_graph", Plugin::Trace},
    {"graph_keras_model", Plugin::KerasModel},
};

/// A tensor that is not what its plugin promises is still shown, as a plain tensor.
std::optional<SeriesKind> kindOfTensor(const pb::TensorProto& tensor, Plugin plugin)
{
    const std::optional<DType> dtype = dtypeOfCode(tensor.dtype());
    const bool isText = dtype == DType::String;
    const bool isReal = dtype && !isText && !isComplex(*dtype);
    const auto& axes = tensor.tensor_shape().dim();
    const auto kindIf = [](bool fits, SeriesKind kind) { return fits ? kind : SeriesKind::Tensor; };
    switch (plugin) {
    case Plugin::Scalars:
        return kindIf(isReal && std::ranges::all_of(axes, [](const auto& axis) { return axis.size() == 1; }),
                      SeriesKind::Scalar);
    case Plugin::Histograms:
        return kindIf(isReal && axes.size() == 2 && axes[1].size() == 3, SeriesKind::Histogram);
    case Plugin::Images:
        return kindIf(isText, SeriesKind::Image);
    case Plugin::Audio:
        return kindIf(isText, SeriesKind::Audio);
    case Plugin::Text:
        return kindIf(isText && axes.size() <= 2, SeriesKind::Text);
    case Plugin::PrCurves:
        return kindIf(isReal && axes.size() == 2 && axes[0].size() == 6, SeriesKind::PrCurve);
    case Plugin::Mesh:
        return kindIf(isReal, SeriesKind::Mesh);
    case Plugin::HParams:
    case Plugin::Trace:
    case Plugin::KerasModel:
        return std::nullopt;
    case Plugin::None:
    case Plugin::Other:
        break;
    }
    return SeriesKind::Tensor;
}

template <class T>
T onlyValue(const Tensor& tensor)
{
    T value;
    tensor.readValues(0, 1, &value);
    return value;
}

} // namespace

const std::string& tagOf(const pb::SummaryValue& value)
{
    return value.tag().empty() ? value.node_name() : value.tag();
}

Plugin pluginOf(const pb::SummaryValue& value)
{
    for (const auto& [name, plugin] : pluginNames) {
        if (name == value.metadata().plugin_data().plugin_name())
            return plugin;
    }
    return Plugin::Other;
}

std::optional<SeriesKind> kindOf(const pb::SummaryValue& value, Plugin plugin)
{
    switch (value.value_case()) {
    case pb::SummaryValue::kSimpleValue:
        return SeriesKind::Scalar;
    case pb::SummaryValue::kImage:
        return SeriesKind::Image;
    case pb::SummaryValue::kHisto:
        return SeriesKind::Histogram;
    case pb::SummaryValue::kAudio:
        return SeriesKind::Audio;
    case pb::SummaryValue::kTensor:
        return kindOfTensor(value.tensor(), plugin);
    case pb::SummaryValue::VALUE_NOT_SET:
        break;
    }
    return std::nullopt;
}

Number numberOf(const pb::SummaryValue& value)
{
    if (value.has_simple_value())
        return value.simple_value();
    const Tensor tensor = tensorFrom(value.tensor());
    if (isInteger(tensor.dtype())) {
        const auto integer = onlyValue<long double>(tensor);
        return integer < 0x1p63L ? Number(std::int64_t(integer)) : Number(double(integer));
    }
    return fitsFloat(tensor.dtype()) ? Number(onlyValue<float>(tensor)) : Number(onlyValue<double>(tensor));
}

Properties hparamsOf(const pb::SummaryValue& value)
{
    pb::HParamsPluginData data;
    parse(value.metadata().plugin_data().content(), data, Text::tr("the list of hyperparameters"));
    Properties hparams;
    for (const auto& entry : data.session_start_info().hparams()) {
        if (entry.value().has_number_value())
            hparams[toText(entry.key())] = entry.value().number_value();
        else if (entry.value().has_bool_value())
            hparams[toText(entry.key())] = entry.value().bool_value();
        else
            hparams[toText(entry.key())] = toText(entry.value().string_value());
    }
    return hparams;
}

} // namespace tensorscope::tf
