#include "model/health/DeadChannels.h"

#include <algorithm>

namespace tensorscope {
namespace {

constexpr std::int64_t fewestValuesInChannel = 8;
constexpr std::int64_t mostChannels = 1 << 24;

std::vector<int> channelAxes(int rank, bool isKernel, AxisOrder order)
{
    const int last = rank - 1;
    // Activations lead with the batch, unless they are one image.
    const int first = isKernel || rank == 3 ? 0 : 1;
    if (order == AxisOrder::ChannelsLast || first == last)
        return {last};
    return order == AxisOrder::ChannelsFirst ? std::vector{first} : std::vector{last, first};
}

/// It passes over a channel once that has shown a value, so a sound tensor is hardly read.
DeadChannels deadAlong(const Tensor& tensor, int axis, const Task& task)
{
    constexpr std::int64_t block = 1 << 14;
    const std::int64_t channels = tensor.shape()[axis];
    const std::int64_t stride = cStrides(tensor.shape())[axis];
    std::vector<bool> isAlive(channels);
    std::int64_t unseen = channels;

    std::vector<double> values(block);
    std::int64_t first = 0;
    std::int64_t end = 0;
    for (std::int64_t index = 0; index < tensor.size() && unseen > 0;) {
        const std::int64_t channel = index / stride % channels;
        if (isAlive[channel]) {
            index += stride - index % stride;
            continue;
        }
        if (index >= end) {
            task.throwIfStopped();
            first = index;
            end = std::min(first + block, tensor.size());
            tensor.readValues(first, end - first, values.data());
        }
        if (values[index++ - first] != 0) {
            isAlive[channel] = true;
            --unseen;
        }
    }

    DeadChannels result{axis, channels};
    for (std::int64_t channel = 0; channel < channels; ++channel) {
        if (!isAlive[channel])
            result.dead.push_back(channel);
    }
    return result;
}

} // namespace

std::optional<DeadChannels> findDeadChannels(const Tensor& tensor, bool isKernel, AxisOrder order,
                                             const Task& task)
{
    if (tensor.rank() < 2 || tensor.size() == 0 || !tensor.isNumeric() || isInteger(tensor.dtype()))
        return std::nullopt;
    for (const int axis : channelAxes(tensor.rank(), isKernel, order)) {
        const std::int64_t channels = tensor.shape()[axis];
        if (channels > mostChannels || tensor.size() / channels < fewestValuesInChannel)
            continue;
        DeadChannels found = deadAlong(tensor, axis, task);
        if (std::ssize(found.dead) == channels)
            return std::nullopt;
        if (!found.dead.empty())
            return found;
    }
    return std::nullopt;
}

} // namespace tensorscope
