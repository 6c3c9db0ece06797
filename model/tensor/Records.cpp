#include "model/tensor/Records.h"

#include <algorithm>
#include <cstring>

namespace tensorscope {
namespace {

/// Calls `visit(rows, done, count)` with a few rows at a time, which stay in the processor's cache.
template <class Visit>
void visitRecords(const Records& records, std::int64_t first, std::int64_t count, const Visit& visit)
{
    const std::int64_t batch = std::clamp<std::int64_t>((128 << 10) / records.rowBytes, 1, count + 1);
    const auto rows = std::make_unique_for_overwrite<std::byte[]>(batch * records.rowBytes);
    for (std::int64_t done = 0; done < count; done += batch) {
        const std::int64_t now = std::min(batch, count - done);
        records.bytes.read((first + done) * records.rowBytes, now * records.rowBytes, rows.get());
        visit(rows.get(), done, now);
    }
}

struct RecordColumnSource : TensorSource {
    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        visitRecords(*records, first, count, [&](const std::byte* rows, std::int64_t done, std::int64_t now) {
            pick(rows, now, out + done * elementSize(dtype));
        });
    }

    bool hasRandomAccess() const override { return records->bytes.hasRandomAccess(); }

    void pick(const std::byte* rows, std::int64_t count, std::byte* out) const
    {
        const std::int64_t stride = records->rowBytes;
        const auto copy = [from = rows + offset, stride, count, out](auto size) {
            for (std::int64_t row = 0; row < count; ++row)
                std::memcpy(out + row * size, from + row * stride, size);
        };
        // With the usual size as a constant, a copy is one instruction.
        if (elementSize(dtype) == 4)
            copy(std::integral_constant<int, 4>());
        else
            copy(elementSize(dtype));
        if (records->order == std::endian::big)
            swapByteOrder(dtype, out, count);
    }

    std::shared_ptr<const Records> records;
    DType dtype = DType::Float32;
    std::int64_t offset = 0;
};

/// Empty unless all are columns of the same records.
std::vector<const RecordColumnSource*> sharedColumns(std::span<const Tensor> tensors)
{
    std::vector<const RecordColumnSource*> columns;
    for (const Tensor& tensor : tensors) {
        const auto* column = dynamic_cast<const RecordColumnSource*>(tensor.source().get());
        if (!column || tensor.rank() != 1
            || (!columns.empty() && column->records != columns.front()->records))
            return {};
        columns.push_back(column);
    }
    return columns;
}

} // namespace

Tensor recordColumn(const std::shared_ptr<const Records>& records, DType dtype, std::int64_t offset)
{
    const auto source = std::make_shared<RecordColumnSource>();
    source->records = records;
    source->dtype = dtype;
    source->offset = offset;
    return {dtype, {records->bytes.size() / records->rowBytes}, source};
}

std::vector<float> readColumns(std::span<const Tensor> tensors, std::int64_t first, std::int64_t count)
{
    std::vector<float> values;
    if (const auto columns = sharedColumns(tensors); !columns.empty()) {
        values.resize(columns.size() * count);
        std::vector<std::byte> elements;
        const auto decode = [&](const std::byte* rows, std::int64_t done, std::int64_t now) {
            elements.resize(now * sizeof(double));
            for (std::size_t index = 0; index < columns.size(); ++index) {
                columns[index]->pick(rows, now, elements.data());
                decodeElements(columns[index]->dtype, elements.data(), now, &values[index * count + done]);
            }
        };
        visitRecords(*columns.front()->records, first, count, decode);
        return values;
    }

    for (const Tensor& tensor : tensors) {
        const std::int64_t width = tensor.size() / std::max<std::int64_t>(tensor.shape().front(), 1);
        std::vector<float> rows(count * width);
        tensor.readValues(first * width, count * width, rows.data());
        const std::size_t start = values.size();
        values.resize(start + rows.size());
        for (std::int64_t column = 0; column < width; ++column) {
            for (std::int64_t row = 0; row < count; ++row)
                values[start + column * count + row] = rows[row * width + column];
        }
    }
    return values;
}

} // namespace tensorscope
