#include "readers/formats/tensorflow/events/EventValues.h"

#include "model/core/Limits.h"
#include "model/tensor/Sources.h"
#include "readers/Secrets.h"
#include "readers/containers/io/JobFile.h"
#include "readers/formats/picture/Picture.h"
#include "readers/formats/tensorflow/graph/GraphDescription.h"
#include "readers/formats/tensorflow/proto/event.pb.h"
#include "readers/formats/tensorflow/proto/graph.pb.h"
#include "readers/formats/tensorflow/wire/Crc32c.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {
namespace {

Error eventIsGone()
{
    return Error(Text::tr("the file was rewritten after it was read"), {}, Error::Kind::Changed);
}

pb::Event eventAt(const OpenFile& file, std::int64_t offset)
{
    std::string record(recordHeaderBytes, '\0');
    const auto fill = [&] {
        const std::int64_t size = std::ssize(record);
        return file.readSome(offset, size, reinterpret_cast<std::byte*>(record.data())) == size;
    };
    if (!fill() || !startsWithRecordHeader(record))
        throw eventIsGone();
    const auto length = loadUnaligned<std::uint64_t>(record.data());
    if (length > std::uint64_t(std::min(limits::inflatedBytes, file.stamp().size)))
        throw eventIsGone();
    record.resize(length + recordFramingBytes);
    pb::Event event;
    if (!fill() || soundRecordBytes(record, 1) == 0
        || !tryParse(std::string_view(record).substr(recordHeaderBytes, length), event))
        throw eventIsGone();
    return event;
}

pb::SummaryValue valueIn(const pb::Event& event, std::uint32_t item)
{
    pb::SummaryValue value;
    if (item >= std::uint32_t(event.summary().value_size())
        || !tryParse(event.summary().value(int(item)), value))
        throw eventIsGone();
    return value;
}

Tensor decodeLoggedImage(const std::string& bytes)
{
    const Tensor picture = decodePicture(ByteRange(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))));
    // Grey with alpha is decoded as RGBA, and only the PNG's colour type tells them apart.
    constexpr std::size_t colourTypeOffset = 25;
    constexpr char greyWithAlpha = 4;
    Region region = wholeRegion(picture.shape());
    if (bytes.starts_with("\x89PNG") && region.back().count == 4 && bytes[colourTypeOffset] == greyWithAlpha)
        region.back() = {.start = 0, .count = 2, .step = 3};
    return regionOf(picture, region);
}

/// The outer limits are unbounded, and the outer buckets often empty, so the edges come from min and max.
Tensor bucketsOf(const pb::SummaryValue::Histogram& histogram)
{
    if (histogram.bucket_size() != histogram.bucket_limit_size())
        throw Error(Text::tr("a logged histogram is damaged: its counts do not match its edges"));
    int first = 0;
    int last = histogram.bucket_size() - 1;
    while (first <= last && histogram.bucket(first) == 0)
        ++first;
    while (first <= last && histogram.bucket(last) == 0)
        --last;

    // NaNs fall into no bucket.
    if (first > last && (std::isnan(histogram.min()) || std::isnan(histogram.max())))
        return memoryTensor({1, 3}, std::vector{histogram.min(), histogram.max(), 0.0});

    std::vector<double> rows;
    for (int bucket = first; bucket <= last; ++bucket) {
        rows.push_back(bucket == first ? histogram.min() : histogram.bucket_limit(bucket - 1));
        rows.push_back(bucket == last ? histogram.max() : histogram.bucket_limit(bucket));
        rows.push_back(histogram.bucket(bucket));
    }
    return memoryTensor({last - first + 1, 3}, std::move(rows));
}

Tensor soundFile(const std::string& bytes)
{
    return stringTensor({}, {QByteArray::fromStdString(bytes)});
}

std::vector<Tensor> tensorsOfPlugin(const pb::TensorProto& message, SeriesKind kind)
{
    std::vector<Tensor> tensors;
    if (kind == SeriesKind::Image) {
        // The width and the height come first.
        for (int index = 2; index < message.string_val_size(); ++index)
            tensors.push_back(decodeLoggedImage(message.string_val(index)));
    } else if (kind == SeriesKind::Audio) {
        // Each clip is followed by its label.
        for (int index = 0; index < message.string_val_size(); index += 2)
            tensors.push_back(soundFile(message.string_val(index)));
    } else if (kind == SeriesKind::Text && message.string_val_size() == 1
               && message.string_val(0).starts_with('{')) {
        const Tensor text = tensorFrom(message);
        const QByteArray json = QByteArray::fromStdString(message.string_val(0));
        tensors.push_back(text.size() == 1 ? stringTensor(text.shape(), {withSecretsHidden(json)}) : text);
    } else {
        const Tensor tensor = tensorFrom(message);
        const bool isWidened = kind == SeriesKind::Histogram && tensor.dtype() != DType::Float64;
        if (kind != SeriesKind::Tensor && tensor.size() > limits::expandedValues * 10)
            throw Error(
                Text::tr("a logged value is damaged: its shape is %1").arg(shapeText(tensor.shape())));
        tensors.push_back(isWidened ? memoryTensor(tensor.shape(), tensor.readAll<double>()) : tensor);
    }
    return tensors;
}

class EventFileValues : public LoggedValueSource {
public:
    explicit EventFileValues(Location location)
        : m_file(std::move(location))
    {
    }

    std::vector<Tensor> load(const LoggedPoint& point, SeriesKind kind) const override
    {
        return withErrorPath(m_file.location().path(), [&]() -> std::vector<Tensor> {
            const pb::Event event = eventAt(*m_file.open(), point.offset);
            const pb::SummaryValue value = valueIn(event, point.item);
            if (event.step() != point.step)
                throw eventIsGone();
            if (value.has_tensor())
                return tensorsOfPlugin(value.tensor(), kind);
            if (value.has_image() && kind == SeriesKind::Image)
                return {decodeLoggedImage(value.image().encoded())};
            if (value.has_histo() && kind == SeriesKind::Histogram)
                return {bucketsOf(value.histo())};
            if (value.has_audio() && kind == SeriesKind::Audio)
                return {soundFile(value.audio().encoded())};
            throw eventIsGone();
        });
    }

private:
    JobFile m_file;
};

} // namespace

std::shared_ptr<const LoggedValueSource> eventValueSource(const Location& location)
{
    return std::make_shared<EventFileValues>(location);
}

Catalog loggedGraph(const Location& location, std::int64_t offset, std::uint32_t item, const Task& task)
{
    const auto outline = [&task](const std::string& encoded, auto message) {
        const ByteRange bytes(QByteArray::fromRawData(encoded.data(), std::ssize(encoded)));
        parseOutline(bytes, message, Text::tr("the logged graph"), task);
        return message;
    };
    const pb::Event event = eventAt(*location.open(), offset);
    pb::GraphDef graph;
    if (event.has_graph_def()) {
        graph = outline(event.graph_def(), pb::GraphDef());
    } else if (event.has_meta_graph_def()) {
        graph = outline(event.meta_graph_def(), pb::MetaGraphDef()).graph_def();
    } else {
        const pb::SummaryValue value = valueIn(event, item);
        for (const std::string& encoded : value.tensor().string_val()) {
            const pb::RunMetadata trace = outline(encoded, pb::RunMetadata());
            for (const auto& function : trace.function_graphs())
                graph.MergeFrom(function.pre_optimization_graph());
        }
    }
    Graph described = describeGraph(graph, task);
    described.refusal = Text::tr("a logged graph holds no weights, so it cannot be run");
    return {.format = Text::tr("logged graph"), .model = GraphSource(std::move(described))};
}

} // namespace tensorscope::tf
