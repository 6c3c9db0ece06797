#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MetricRows.h"
#include "readers/formats/metrics/WholeFileTail.h"
#include "readers/formats/python/PickledArray.h"

namespace tensorscope {
namespace {

/// Old versions of Keras leave NumPy's scalars in a history.
std::optional<double> pickledNumber(const pickle::Value& value)
{
    const std::optional<PickledArray> array = value.object() ? pickledArray(*value.object()) : std::nullopt;
    if (!array || !array->isScalar || !array->type.dtype)
        return value.number();
    Catalog scalar;
    addNumpyArray(scalar, {}, *array);
    const Tensor& tensor = scalar.tensors.front().tensor;
    return tensor.isNumeric() ? std::optional(tensor.readAll<double>().front()) : std::nullopt;
}

/// Nothing unless it is a dict of lists of numbers, one of which is a loss.
std::optional<LogContents> historyIn(const ByteRange& file, const Task& task)
{
    ByteCursor cursor(file);
    const pickle::Pickle whole = pickle::readPickle(cursor, task);
    if (!whole.root->object() || !cursor.atEnd())
        return std::nullopt;
    std::vector<std::pair<QString, std::span<pickle::Value* const>>> columns;
    std::size_t rowCount = 0;
    std::size_t values = 0;
    bool hasLoss = false;
    for (const auto& [key, list] : whole.root->object()->entries) {
        // One list may be shared by many keys.
        values += list->items().size();
        if (key->text().isEmpty() || !list->as<pickle::Items>() || values > limits::expandedValues)
            return std::nullopt;
        columns.emplace_back(key->text(), list->items());
        rowCount = std::max(rowCount, list->items().size());
        hasLoss |= key->text().contains(u"loss", Qt::CaseInsensitive);
    }
    MetricRows rows;
    for (std::size_t row = 0; hasLoss && row < rowCount; ++row) {
        std::erase_if(columns, [row](const auto& column) { return column.second.size() <= row; });
        for (const auto& [name, items] : columns) {
            const std::optional<double> number = pickledNumber(*items[row]);
            if (!number)
                return std::nullopt;
            rows.add(name, *number);
        }
        rows.endRow();
    }
    return hasLoss && rowCount > 0 ? std::optional(rows.contents()) : std::nullopt;
}

bool isPickledHistory(const Probe& probe)
{
    // Only reading all of it tells, and a checkpoint is not worth that.
    constexpr std::int64_t longest = 16 * limits::mebibyte;
    const QByteArray& head = probe.head;
    const bool beginsAsDict =
        (head.startsWith('\x80') && (head.left(12).contains('}') || head.left(32).contains("collections")))
        || head.startsWith("(dp") || head.startsWith("}q");
    return beginsAsDict && probe.bytes.size() <= longest && !head.contains("_reconstruct")
        && historyIn(probe.bytes, {});
}

LogContents readPickledHistory(const ByteRange& file, const Task& task)
{
    if (std::optional<LogContents> history = historyIn(file, task))
        return std::move(*history);
    throw Error(Text::tr("it is no longer a dict of lists of numbers"));
}

} // namespace

Format pickledHistoryFormat()
{
    return {.name = Text::tr("pickled training history"),
            .globs = {"*.pkl", "*.pickle"},
            .recognises = isPickledHistory,
            .openLog =
                [](const Location& log) { return std::make_unique<WholeFileTail>(log, readPickledHistory); },
            .logKind = LogKind::Table};
}

} // namespace tensorscope
