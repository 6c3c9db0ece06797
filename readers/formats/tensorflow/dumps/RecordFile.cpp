#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "model/tensor/Sources.h"
#include "readers/containers/zip/Inflate.h"
#include "readers/formats/tensorflow/dumps/DumpFormats.h"
#include "readers/formats/tensorflow/proto/example.pb.h"
#include "readers/formats/tensorflow/proto/tensor.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/RecordScanner.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"

namespace tensorscope::tf {
namespace {

/// A data set can have millions of records, which no list could show.
constexpr std::size_t mostRecordTensors = 200'000;
/// Values up to this size take less memory than the means to read them again.
constexpr std::int64_t keptValueBytes = 256;

using NamedTensors = std::vector<std::pair<QString, Tensor>>;

Tensor tensorOfBytes(const google::protobuf::RepeatedPtrField<std::string>& values)
{
    pb::TensorProto message;
    if (values.size() == 1 && isSerializedTensor(values[0], std::ssize(values[0]))
        && tryParse(values[0], message)) {
        if (const Result<Tensor> tensor = attempt([&] { return tensorFrom(message); }))
            return *tensor;
    }
    QByteArrayList strings;
    for (const std::string& value : values)
        strings << QByteArray::fromStdString(value);
    return stringTensor({values.size()}, std::move(strings));
}

Tensor tensorOfFeature(const pb::Feature& feature)
{
    if (feature.has_bytes_list())
        return tensorOfBytes(feature.bytes_list().value());
    const auto& integers = feature.int64_list().value();
    if (feature.has_int64_list())
        return memoryTensor({integers.size()}, std::vector<std::int64_t>(integers.begin(), integers.end()));
    const auto& floats = feature.float_list().value();
    return memoryTensor({floats.size()}, std::vector<float>(floats.begin(), floats.end()));
}

std::size_t featureCount(const pb::Example& example)
{
    std::size_t count = example.features().feature_size();
    for (const auto& entry : example.feature_lists().feature_list())
        count += entry.value().feature_size();
    return count;
}

/// The features of an Example, each named from `/` on. Any other record is one nameless string.
NamedTensors featuresOf(std::string_view payload)
{
    NamedTensors tensors;
    pb::Example example;
    if (tryParse(payload, example)) {
        if (featureCount(example) > mostRecordTensors)
            throw Error(
                Text::tr("a record is past the limit of %1 features").arg(groupedText(mostRecordTensors)));
        for (const auto& entry : example.features().feature())
            tensors.emplace_back('/' + toText(entry.key()), tensorOfFeature(entry.value()));
        for (const auto& entry : example.feature_lists().feature_list()) {
            for (int index = 0; index < entry.value().feature_size(); ++index) {
                tensors.emplace_back('/' + toText(entry.key()) + '/' + QString::number(index),
                                     tensorOfFeature(entry.value().feature(index)));
            }
        }
    }
    std::ranges::stable_sort(tensors, NaturalOrder(), &NamedTensors::value_type::first);
    if (tensors.empty())
        tensors.emplace_back(QString(), stringTensor({}, {QByteArray(payload.data(), std::ssize(payload))}));
    return tensors;
}

/// `stored` is where `payload` lies in the file, and what long values are read from later.
void addRecord(Catalog& catalog, const QString& name, std::string_view payload, const ByteRange& stored,
               const Task& task)
{
    if (isSerializedTensor(payload, std::ssize(payload))) {
        pb::TensorProto message;
        parseOutline(ByteRange(QByteArray::fromRawData(payload.data(), std::ssize(payload))), message,
                     Text::tr("a tensor"), task);
        catalog.tensors.push_back({.name = name, .tensor = tensorFrom(message, stored)});
        return;
    }
    const NamedTensors features = featuresOf(payload);
    for (std::size_t index = 0; index < features.size(); ++index) {
        auto [suffix, tensor] = features[index];
        if (tensor.storedBytes() > keptValueBytes) {
            const auto readAgain = [stored, index](const Task&) {
                return featuresOf(viewOf(stored.readAll(limits::inflatedBytes))).at(index).second;
            };
            tensor = deferredTensor(tensor.dtype(), tensor.shape(), stored.path(), readAgain)
                         .storedAs(tensor.storedType(), tensor.storedBytes());
        }
        catalog.tensors.push_back({.name = name + suffix, .tensor = tensor});
    }
}

void scanRecords(Catalog& catalog, const ByteRange& bytes, const Task& task)
{
    RecordScanner scanner(bytes, 0, task);
    Damage damage;
    std::int64_t records = 0;
    std::optional<RecordBatch> batch;
    while (catalog.tensors.size() < mostRecordTensors && (batch = scanner.next(bytes.size()))) {
        task.report(double(scanner.position()), double(bytes.size()));
        while (!batch->bytes.empty()) {
            const std::int64_t offset = batch->offset;
            const std::string_view payload = batch->takePayload();
            const ByteRange stored = bytes.slice(offset + recordHeaderBytes, std::ssize(payload));
            // A damaged record keeps its number, so that those after it keep theirs.
            const QString name = QString::number(records++ + scanner.damage().places);
            if (const auto added = attempt([&] { addRecord(catalog, name, payload, stored, task); }); !added)
                damage.note(offset, std::ssize(payload), added.error().cause());
        }
    }
    damage.append(scanner.damage());
    damage.append(scanner.damagedEnd());
    damage.report(bytes.path(), catalog.problems);

    if (scanner.position() == bytes.size() || scanner.damagedEnd().places > 0)
        return;
    if (batch)
        catalog.problems.emplace_back(
            Text::tr("only the first %1 records are listed: the limit is %2 tensors")
                .arg(groupedText(records), groupedText(mostRecordTensors)),
            bytes.path());
    else
        catalog.problems.push_back(Error::unfinished(Text::tr("the last record is cut off"), bytes.path()));
}

Catalog scanRecordFile(const Probe& probe, const Task& task)
{
    Catalog catalog{.axisOrder = AxisOrder::ChannelsLast};
    const bool isCompressed = !startsWithRecordHeader(viewOf(probe.head));
    const Decompressed contents = isCompressed ? gunzipped(probe.bytes, task) : Decompressed{probe.bytes, {}};
    if (contents.problem)
        catalog.problems.push_back(*contents.problem);
    scanRecords(catalog, contents.bytes, task);
    if (catalog.tensors.empty() && !catalog.problems.empty())
        throw Error(catalog.problems.front());
    if (catalog.tensors.size() == 1 && catalog.tensors.front().name == "0" && catalog.problems.empty())
        catalog.tensors.front().name.clear();
    return catalog;
}

} // namespace

Format recordFormat()
{
    return {
        .name = Text::tr("TFRecord file"),
        .globs = {"*.tfrecord", "*.tfrecords", "*.tfrecord.gz"},
        .recognises =
            [](const Probe& probe) {
                return startsWithRecordHeader(viewOf(probe.head))
                    || (isGzip(probe.head)
                        && startsWithRecordHeader(viewOf(gzipHead(probe.bytes, recordHeaderBytes))));
            },
        .scan = scanRecordFile,
        .kind = Part::Kind::Array,
    };
}

} // namespace tensorscope::tf
