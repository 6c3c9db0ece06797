#pragma once

#include "model/core/Parallel.h"
#include "model/tensor/Tensor.h"

#include <span>

namespace tensorscope {

/// One pass over a tensor, decoded as T, in blocks that fit the cache. The checksum is verified first.
///
/// `ofBlock(first, values)` gives a Summary, and `Summary::merge` joins two. Stripes of blocks run on all
/// cores if the source allows it. They are merged in order, so the result does not depend on timing.
template <class T, class Summary, class OfBlock>
Summary reduceBlocks(const Tensor& tensor, const Task& task, OfBlock ofBlock)
{
    constexpr std::int64_t blockSize = 1 << 16;
    constexpr std::int64_t mostStripes = 256;

    tensor.source()->verify(task);
    const std::int64_t blocks = (tensor.size() + blockSize - 1) / blockSize;
    const std::int64_t stripes = std::min(blocks, tensor.source()->hasRandomAccess() ? mostStripes : 1);
    std::vector<Summary> summaries(stripes);
    parallelFor(stripes, task, [&](std::int64_t stripe) {
        const auto values = std::make_unique_for_overwrite<T[]>(std::min(blockSize, tensor.size()));
        for (std::int64_t block = blocks * stripe / stripes; block < blocks * (stripe + 1) / stripes;
             ++block) {
            task.throwIfStopped();
            const std::int64_t first = block * blockSize;
            const std::int64_t count = std::min(blockSize, tensor.size() - first);
            tensor.readValues(first, count, values.get());
            summaries[stripe].merge(ofBlock(first, std::span<const T>(values.get(), count)));
        }
    });

    Summary total;
    for (const Summary& summary : summaries)
        total.merge(summary);
    return total;
}

} // namespace tensorscope
