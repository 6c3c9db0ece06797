#include "readers/formats/ranks/ZeroPartitions.h"

#include "model/tensor/Pieces.h"
#include "model/tensor/Sources.h"

namespace tensorscope::zero {
namespace {

Error misfitBuffers()
{
    return Error(
        Text::tr("the ranks' buffers do not fit the model's parameters; a rank may be missing, or of "
                 "another save"));
}

/// The state of each buffer, in order: as an optimizer's `state_dict()` has it, or in a plain list.
std::vector<const pickle::Value*> statesIn(const pickle::Value& inner, std::size_t buffers)
{
    std::vector<const pickle::Value*> states(inner.items().begin(), inner.items().end());
    if (const pickle::Object* byNumber = inner.entry(u"state").object()) {
        std::map<std::int64_t, const pickle::Value*> sorted;
        for (const auto& [number, state] : byNumber->entries) {
            if (number->as<std::int64_t>())
                sorted[number->integer()] = state;
        }
        for (const auto& [number, state] : sorted)
            states.push_back(state);
    }
    return states.size() == buffers ? states : std::vector<const pickle::Value*>();
}

/// Stages 1 and 2 cut a whole group into one run for each rank.
std::vector<Tensor> fromGroupPartitions(const std::vector<NamedShapes>& groups,
                                        const std::vector<Buffers>& ranks)
{
    std::vector<Tensor> tensors;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        Buffers partitions;
        for (const Buffers& rank : ranks) {
            if (rank.size() != groups.size())
                throw misfitBuffers();
            partitions.push_back(rank[group]);
        }
        const Tensor flat = concatenated(partitions);
        std::int64_t offset = 0;
        for (const auto& [name, shape] : groups[group]) {
            const std::int64_t count = elementCount(shape);
            if (count > flat.size() - offset)
                throw misfitBuffers();
            tensors.push_back(reshaped(regionOf(flat, {{offset, count}}), shape));
            offset += count;
        }
        // A group is padded to a multiple of twice the ranks.
        if (flat.size() - offset >= 2 * std::ssize(ranks))
            throw misfitBuffers();
    }
    return tensors;
}

/// Stage 3 cuts each parameter into equal runs, of which the last are padded.
std::vector<Tensor> fromParameterPartitions(const std::vector<NamedShapes>& groups,
                                            const std::vector<Buffers>& ranks)
{
    const auto flats = std::make_shared<Buffers>();
    for (const Buffers& rank : ranks) {
        flats->push_back(rank.empty() ? Tensor() : concatenated(rank));
        if (flats->back().size() != flats->front().size() || flats->back().dtype() != flats->front().dtype())
            throw misfitBuffers();
    }
    std::vector<Tensor> tensors;
    std::int64_t offset = 0;
    for (const NamedShapes& group : groups) {
        for (const auto& [name, shape] : group) {
            const std::int64_t count = elementCount(shape);
            const std::int64_t share = (count + std::ssize(ranks) - 1) / std::ssize(ranks);
            if (share > flats->front().size() - offset)
                throw misfitBuffers();
            const auto find = [flats, offset, share](const Region& wanted, const VisitPiece& visit) {
                forEachChunk(wanted, {share}, [&](const Shape& rank, const Region& box) {
                    visit(box, [&] { return regionOf((*flats)[rank.front()], {{offset, share}}); });
                });
            };
            tensors.push_back(reshaped(
                piecedTensor(flats->front().dtype(), {count}, {.find = find, .hasChecksums = false}), shape));
            offset += share;
        }
    }
    if (offset != flats->front().size())
        throw misfitBuffers();
    return tensors;
}

} // namespace

RankState readRankState(const TorchFile& file)
{
    const pickle::Value& saved = file.root().entry(u"optimizer_state_dict");
    RankState rank{.isStage3 = !saved.entry(u"fp32_flat_groups").isNone()};
    const pickle::Value& weights =
        saved.entry(rank.isStage3 ? u"fp32_flat_groups" : u"single_partition_of_fp32_groups");
    for (const pickle::Value* buffer : weights.items())
        rank.weights.push_back(file.uncheckedTensor(*buffer));

    const pickle::Value& count = saved.entry(u"partition_count");
    if (count.number())
        rank.partitionCounts.push_back(count.integer());
    for (const pickle::Value* ofGroup : count.items())
        rank.partitionCounts.push_back(ofGroup->integer());

    const auto states = statesIn(
        saved.entry(rank.isStage3 ? u"optimizer_state_dict" : u"base_optimizer_state"), rank.weights.size());
    for (const QString name : {"exp_avg", "exp_avg_sq", "momentum_buffer"}) {
        if (std::ranges::all_of(states,
                                [&](const pickle::Value* state) { return state->entry(name).object(); })) {
            for (const pickle::Value* state : states)
                rank.moments[name].push_back(file.uncheckedTensor(state->entry(name)));
        }
    }
    return rank;
}

std::vector<Tensor> unflattened(const std::vector<NamedShapes>& groups, const std::vector<Buffers>& ranks,
                                bool isStage3)
{
    return isStage3 ? fromParameterPartitions(groups, ranks) : fromGroupPartitions(groups, ranks);
}

} // namespace tensorscope::zero
