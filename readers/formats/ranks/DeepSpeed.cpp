#include "model/core/Numbers.h"
#include "model/core/Parallel.h"
#include "model/tensor/Pieces.h"
#include "model/tensor/Sources.h"
#include "readers/FileNames.h"
#include "readers/containers/io/IndexedFiles.h"
#include "readers/formats/python/PickledArray.h"
#include "readers/formats/python/PlainValues.h"
#include "readers/formats/python/TorchTensor.h"
#include "readers/formats/ranks/RankFormats.h"
#include "readers/formats/ranks/ZeroPartitions.h"
#include "readers/formats/weights/Conventions.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QRegularExpression>

namespace tensorscope::zero {
namespace {

/// `[bf16_][zero_pp_rank_<rank>_]mp_rank_<slice>_{model,optim}_states.pt`
struct RankFileName {
    /// Among those that share the optimizer's state.
    std::optional<int> rank;
    /// Which part of a model that is also cut by tensor or by layer.
    QString slice;
    bool isOptimizer = false;
};

std::optional<RankFileName> rankFileName(const QString& name)
{
    static const QRegularExpression pattern(
        R"(^(?:(?:bf16_)?zero_pp_rank_(\d{1,5})_)?(mp_rank_\d+)_?(model|optim)_states\.pt$)");
    const auto match =
        name.endsWith(u"_states.pt") ? pattern.match(matchable(name)) : QRegularExpressionMatch();
    if (!match.hasMatch())
        return std::nullopt;
    return RankFileName{match.hasCaptured(1) ? std::optional(match.captured(1).toInt()) : std::nullopt,
                        match.captured(2), match.captured(3) == u"optim"};
}

std::vector<Location> rankFilesIn(const Location& folder)
{
    const FolderListing listing =
        folder.list([](const FolderEntry& entry) { return rankFileName(entry.name).has_value(); });
    if (listing.problem)
        throw Error(*listing.problem);
    std::vector<Location> files;
    for (const FolderEntry& entry : listing.entries)
        files.push_back(folder.child(entry.name));
    return files;
}

using Entries = std::span<const std::pair<pickle::Value*, pickle::Value*>>;

Entries entriesIn(const pickle::Value& dict)
{
    return dict.object() ? Entries(dict.object()->entries) : Entries();
}

template <class Read>
auto readTorchFile(const Location& location, const Task& task, Read read)
{
    return withErrorPath(location.path(), [&] { return read(TorchFile(location.bytes(), task)); });
}

/// The files of one model-parallel slice, by rank.
struct SliceFiles {
    std::map<int, Location> models;
    std::map<int, Location> optimizers;
};

/// Reads one slice, which is nearly always the whole model.
class SliceReader {
public:
    SliceReader(Location folder, QString slice, SliceFiles files, const Task& task)
        : m_folder(std::move(folder))
        , m_slice(std::move(slice))
        , m_files(std::move(files))
        , m_task(task.quiet())
    {
    }

    Catalog read()
    {
        readRanks();
        readTorchFile(modelFile(0), m_task, [this](const TorchFile& model) { addModel(model); });
        return std::move(m_catalog);
    }

private:
    Error missingOptimizer(int rank, std::int64_t others) const
    {
        const bool isBf16 =
            !m_files.optimizers.empty() && m_files.optimizers.begin()->second.name().startsWith(u"bf16_");
        const QString name = QString("zero_pp_rank_%1_%2_optim_states.pt").arg(rank).arg(m_slice);
        return missingShard(m_folder.child(isBf16 ? "bf16_" + name : name).path(), others);
    }

    Location modelFile(int rank) const
    {
        if (m_files.models.contains(rank))
            return m_files.models.at(rank);
        const QString start = isStage3() ? QString("zero_pp_rank_%1_").arg(rank) : QString();
        throw missingShard(m_folder.child(start + m_slice + "_model_states.pt").path());
    }

    bool isStage3() const { return m_ranks.front().isStage3; }

    void readRanks()
    {
        const auto readRank = [this](int rank) {
            return readTorchFile(m_files.optimizers.at(rank), m_task, readRankState);
        };
        if (m_files.optimizers.empty())
            throw missingOptimizer(0, std::ssize(m_files.models) - 1);
        const int present = m_files.optimizers.begin()->first;
        const RankState first = readRank(present);
        if (first.weights.empty() && !first.isStage3) {
            m_ranks = {first};
            return;
        }
        const Shape& counts = first.partitionCounts;
        if (counts.empty() || std::ranges::max(counts) <= m_files.optimizers.rbegin()->first)
            throw Error(
                Text::tr("it has more ranks than were saved together; some may be of an earlier save"),
                m_folder.path());
        const std::int64_t count = std::ranges::max(counts);
        for (int rank = 0; rank < count; ++rank) {
            if (!m_files.optimizers.contains(rank))
                throw missingOptimizer(rank, count - std::ssize(m_files.optimizers) - 1);
        }
        if (std::ranges::min(counts) != count) {
            m_catalog.problems.emplace_back(
                Text::tr("its experts are spread over the ranks, and are not joined or counted"));
            m_ranks = {{.isStage3 = first.isStage3}};
            return;
        }
        m_ranks.resize(count);
        parallelForIo(count, m_task, [&](std::int64_t rank) {
            m_ranks[rank] = rank == present ? first : readRank(int(rank));
        });
    }

    /// Old versions saved one dict for all groups.
    std::vector<NamedShapes> groupsIn(const pickle::Value& shapes)
    {
        std::vector<NamedShapes> groups;
        const auto add = [&](const pickle::Value& dict) {
            NamedShapes& group = groups.emplace_back();
            m_parameters += std::ssize(entriesIn(dict));
            if (m_parameters > mostParameters)
                throw Error(Text::tr("it is past the limit of %1 parameter tensors")
                                .arg(groupedText(mostParameters)));
            for (const auto& [name, shape] : entriesIn(dict))
                group.emplace_back(name->text(), pickledShape(*shape));
        };
        if (shapes.object())
            add(shapes);
        for (const pickle::Value* group : shapes.items())
            add(*group);
        return groups;
    }

    void addModel(const TorchFile& model)
    {
        std::vector<NamedShapes> groups = groupsIn(model.root().entry(u"param_shapes"));
        // In old versions, the optimizer's files had them.
        if (groups.empty())
            groups = readTorchFile(m_files.optimizers.at(0), m_task, [this](const TorchFile& file) {
                return groupsIn(file.root().entry(u"param_shapes"));
            });
        if (!isStage3() && groups.size() != m_ranks.front().weights.size())
            groups.clear();
        if (groups.empty() && isStage3())
            throw Error(Text::tr("it does not state its parameters' shapes, so they cannot be joined"));
        if (groups.empty())
            m_catalog.problems.emplace_back(Text::tr(
                "it does not say how the float32 weights are laid out, so their rounded copy is shown"));

        addFrozen(model);
        addFlattened(groups, {});
        addTies(model.root().entry(u"shared_params"));
        addRestOfModule(model, groups.empty());
        assignRoles(m_catalog, {QString()});
        for (const auto& moment : m_ranks.front().moments) {
            if (const auto added = attempt([&] { addFlattened(groups, moment.first); }); !added)
                noteTensorProblem(m_catalog, moment.first, added.error());
        }
        for (const auto& [key, value] : entriesIn(model.root())) {
            if (isPlain(*value) && !value->isNone() && hasRoomForMetadata(m_catalog))
                m_catalog.metadata[keyText(*key)] = propertyOf(*value);
        }
        if (const auto* step = model.root().entry(u"global_steps").as<std::int64_t>(); step && *step >= 0)
            m_catalog.storedStep = *step;
    }

    /// The weights, for no moment.
    void addFlattened(const std::vector<NamedShapes>& groups, const QString& moment)
    {
        std::vector<Buffers> ranks;
        ranks.reserve(m_ranks.size());
        for (RankState& rank : m_ranks)
            ranks.push_back(moment.isEmpty() ? rank.weights : rank.moments[moment]);
        const std::vector<Tensor> tensors =
            withErrorPath(m_folder.path(), [&] { return unflattened(groups, ranks, isStage3()); });
        auto tensor = tensors.begin();
        for (const NamedShapes& group : groups) {
            for (const auto& [name, shape] : group) {
                if (moment.isEmpty())
                    add({name, *tensor++});
                else
                    add({"optimizer/state/" + name + '/' + moment, *tensor++, Role::Optimizer});
            }
        }
    }

    void addFrozen(const TorchFile& model)
    {
        const std::vector<NamedShapes> frozen = groupsIn(model.root().entry(u"frozen_param_shapes"));
        if (frozen.empty() || frozen.front().empty())
            return;
        const auto readFragments = [](const TorchFile& file) {
            QHash<QString, Tensor> fragments;
            for (const auto& [name, fragment] : entriesIn(file.root().entry(u"frozen_param_fragments")))
                fragments.insert(name->text(), file.uncheckedTensor(*fragment));
            return fragments;
        };
        std::vector<QHash<QString, Tensor>> ranks(isStage3() ? m_ranks.size() : 1);
        parallelForIo(std::ssize(ranks), m_task, [&](std::int64_t rank) {
            ranks[rank] =
                rank == 0 ? readFragments(model) : readTorchFile(modelFile(int(rank)), m_task, readFragments);
        });
        for (const auto& [name, shape] : frozen.front()) {
            Buffers fragments;
            for (const QHash<QString, Tensor>& rank : ranks)
                fragments.push_back(rank.value(name));
            const Tensor flat = concatenated(fragments);
            const std::int64_t count = elementCount(shape);
            if (flat.size() < count || fragments.back().size() != fragments.front().size())
                throw Error(Text::tr("the pieces of \"%1\" do not fill its shape").arg(name));
            add({name, reshaped(regionOf(flat, {{0, count}}), shape), Role::NonTrainable});
        }
    }

    void tie(const QString& name, const QString& holder)
    {
        if (!m_indexByName.contains(holder))
            return;
        TensorEntry& held = m_catalog.tensors[m_indexByName.value(holder)];
        held.storage = "tied " + holder;
        if (m_indexByName.contains(name))
            m_catalog.tensors[m_indexByName.value(name)].storage = held.storage;
        else
            add({.name = name, .tensor = held.tensor, .role = held.role, .storage = held.storage});
    }

    /// A dict of a tied name and its holder; or in old versions a list of such pairs.
    void addTies(const pickle::Value& ties)
    {
        for (const auto& [name, holder] : entriesIn(ties))
            tie(name->text(), holder->text());
        for (const pickle::Value* pair : ties.items())
            tie(pair->item(0).text(), pair->item(1).text());
    }

    /// Buffers, and whatever else the optimizer does not hold. In stage 3, only buffers have values here.
    void addRestOfModule(const TorchFile& model, bool standsForWeights)
    {
        QSet<QString> buffers;
        for (const pickle::Value* name : model.root().entry(u"buffer_names").items())
            buffers << name->text();
        Catalog module;
        for (const auto& [name, value] : entriesIn(model.root().entry(u"module"))) {
            if (value->object() && isTorchTensor(*value->object()))
                addTorchTensor(module, name->text(), *value->object(), model.storages());
        }
        for (const Error& problem : module.problems)
            noteProblem(m_catalog, problem);
        // Old versions tell of ties only by saving one tensor under two names.
        QHash<QString, QString> holders;
        for (const TensorEntry& entry : module.tensors) {
            if (m_indexByName.contains(entry.name) && entry.tensor.size() > 0)
                holders.insert(entry.storage, entry.name);
        }
        for (TensorEntry& entry : module.tensors) {
            const bool isBuffer = buffers.contains(entry.name);
            if (m_indexByName.contains(entry.name))
                continue;
            if (holders.contains(entry.storage)) {
                tie(entry.name, holders.value(entry.storage));
            } else if (isStage3() && !isBuffer && entry.tensor.size() == 0) {
                noteTensorProblem(m_catalog, entry.name, Error(Text::tr("its values were not saved")));
            } else {
                entry.role = standsForWeights && !isBuffer ? Role::Trainable : Role::NonTrainable;
                add(std::move(entry));
            }
        }
    }

    void add(TensorEntry entry)
    {
        m_indexByName.insert(entry.name, m_catalog.tensors.size());
        m_catalog.tensors.push_back(std::move(entry));
    }

    static constexpr std::int64_t mostParameters = 200'000;

    Location m_folder;
    QString m_slice;
    SliceFiles m_files;
    Task m_task;
    std::vector<RankState> m_ranks;
    Catalog m_catalog{.axisOrder = AxisOrder::ChannelsFirst};
    QHash<QString, std::size_t> m_indexByName;
    std::int64_t m_parameters = 0;
};

Catalog scan(const Probe& probe, const Task& task)
{
    std::map<QString, SliceFiles> slices;
    for (const Location& file : rankFilesIn(probe.location)) {
        const RankFileName name = *rankFileName(file.name());
        SliceFiles& slice = slices[name.slice];
        (name.isOptimizer ? slice.optimizers : slice.models).emplace(name.rank.value_or(0), file);
    }
    slices.try_emplace("mp_rank_00");
    if (slices.size() == 1)
        return SliceReader(probe.location, slices.begin()->first, slices.begin()->second, task).read();

    Catalog whole{.axisOrder = AxisOrder::ChannelsFirst};
    whole.problems.emplace_back(
        Text::tr(
            "the model is also cut into %1 model-parallel slices, in a way that its files do not state; each "
            "is listed under its own name")
            .arg(slices.size()));
    for (const auto& [name, files] : slices) {
        Catalog slice = SliceReader(probe.location, name, files, task).read();
        for (TensorEntry& entry : slice.tensors) {
            entry.name = joinedName(name, entry.name);
            if (!entry.storage.isEmpty())
                entry.storage.prepend(name);
            whole.tensors.push_back(std::move(entry));
        }
        whole.metadata.merge(slice.metadata);
        whole.storedStep = slice.storedStep;
        for (const Error& problem : slice.problems)
            noteProblem(whole, problem);
    }
    return whole;
}

} // namespace
} // namespace tensorscope::zero

namespace tensorscope {

FolderCheckpointFormat deepSpeedFormat()
{
    // Without ZeRO, the model's file holds everything, and is a checkpoint like any other.
    const auto isIn = [](const Location&, const FolderEntries& entries) {
        return std::ranges::any_of(entries, [](const FolderEntry& entry) {
            const std::optional<zero::RankFileName> name = zero::rankFileName(entry.name);
            return name && name->rank;
        });
    };
    return {.format = {.name = Text::tr("DeepSpeed ZeRO checkpoint"),
                       .globs = {"*_states.pt"},
                       .scan = zero::scan,
                       .mayStoreStep = true},
            .isIn = isIn,
            .ownsFile = [](const QString& name) { return zero::rankFileName(name).has_value(); },
            // They are written in place, and each is its own index.
            .watched = zero::rankFilesIn};
}

} // namespace tensorscope
