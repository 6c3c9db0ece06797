#include "model/tensor/Sources.h"
#include "readers/formats/tensorflow/checkpoint/Partitions.h"
#include "readers/formats/tensorflow/checkpoint/SortedTable.h"
#include "readers/formats/tensorflow/checkpoint/Variables.h"
#include "readers/formats/tensorflow/proto/checkpoint.pb.h"
#include "readers/formats/tensorflow/wire/Messages.h"
#include "readers/formats/tensorflow/wire/TensorMessage.h"
#include "readers/formats/tensorflow/wire/Variable.h"
#include "readers/formats/weights/UnreadableTensors.h"

namespace tensorscope::tf {
namespace {

struct SavedSlice {
    pb::SavedTensorSlices::Data message;
    ByteRange bytes;
    std::function<void(const Task&)> verify;
};

struct SavedTensor {
    pb::SavedTensorSlices::Description description;
    QString path;
    std::vector<SavedSlice> slices;
};

using SavedTensors = std::map<std::string, SavedTensor>;

void readSliceBlock(const TableBlock& block, SavedTensors& tensors, const Task& task)
{
    forEachEntry(block.entries, [&](const QByteArray&, const ByteRange& value) {
        pb::SavedTensorSlices message;
        parseOutline(value, message, Text::tr("an entry of the checkpoint"), task);
        for (const auto& description : message.meta().tensor())
            tensors.try_emplace(description.name(), SavedTensor{description, value.path(), {}});
        if (const auto found = tensors.find(message.data().name());
            message.has_data() && found != tensors.end())
            found->second.slices.push_back({message.data(), value, block.verify});
    });
}

void readSliceTable(const Location& table, SavedTensors& tensors, std::vector<Error>& problems,
                    const Task& task)
{
    if (!table.isFile())
        throw Error::unfinished(Text::tr("this shard of the checkpoint is missing"));
    for (const TableBlock& block : tableBlocks(table.bytes(), problems, task)) {
        const auto read =
            attempt([&] { withErrorPath(table.path(), [&] { readSliceBlock(block, tensors, task); }); });
        if (!read && std::ranges::count(problems, table.path(), &Error::path) == 0)
            problems.push_back(read.error());
    }
}

Tensor joinedSlices(const SavedTensor& tensor, DType dtype, const Shape& shape)
{
    std::vector<Piece> partitions;
    for (const SavedSlice& slice : tensor.slices) {
        const Region region = regionOfSlice(slice.message.slice(), shape);
        const Tensor values =
            tensorFromValues(slice.message.data(), tensor.description.type(), shapeOf(region), slice.bytes);
        partitions.push_back({region, withChecksum(values, slice.verify)});
    }
    return tensorOfPieces(dtype, shape, std::move(partitions));
}

} // namespace

Catalog scanSliceTables(const std::vector<Location>& tables, const Task& task)
{
    Catalog catalog;
    SavedTensors tensors;
    for (const Location& table : tables) {
        const auto read = attempt([&] {
            withErrorPath(table.path(), [&] { readSliceTable(table, tensors, catalog.problems, task); });
        });
        if (!read)
            noteProblem(catalog, read.error());
    }
    if (tensors.empty() && !catalog.problems.empty())
        throw Error(catalog.problems.front());

    for (const auto& entry : tensors) {
        const SavedTensor& tensor = entry.second;
        addVariable(catalog, toText(entry.first), tensor.description.type(), tensor.description.shape(),
                    tensor.path,
                    [&](DType dtype, const Shape& shape) { return joinedSlices(tensor, dtype, shape); });
    }
    return catalog;
}

} // namespace tensorscope::tf
