#include "readers/folders/files/SavedFile.h"

#include "model/run/CatalogCache.h"
#include "readers/folders/files/SlotLabels.h"

namespace tensorscope {
namespace {

bool namesTrainingState(const QString& name)
{
    static const QStringList starts{"optim",  "scheduler",     "lr_scheduler",   "rng_state",  "random_state",
                                    "scaler", "training_args", "training_state", "evaluations"};
    const QString last = fileNameOf(name).toLower();
    return last.contains(u"optimizer") || last.contains(u"_optim")
        || std::ranges::any_of(starts, [&](const QString& start) { return last.startsWith(start); });
}

Catalog scanSaved(const Location& file, const Format& format, bool isFolder, const Task& task)
{
    Catalog catalog = scanAs(format, isFolder ? Probe{.location = file} : probeFile(file), task);
    // Nameless state is known only by its file's name. A file with a model in it says so itself.
    const bool saysRoles = catalog.model || !std::ranges::all_of(catalog.tensors, [](const auto& entry) {
                               return entry.isParameter() || entry.tensor.size() == 1;
                           });
    if (!saysRoles && file.name().startsWith(u"optim") && !file.name().contains(u"optimized")) {
        for (TensorEntry& entry : catalog.tensors)
            entry.role = Role::Optimizer;
    }
    // The states of random generators, and the returns that Stable-Baselines3 evaluated.
    if (matchesAnyPattern(file.name(), {"rng_state*", "random_states*", "evaluations.npz"})) {
        for (TensorEntry& entry : catalog.tensors)
            entry.role = Role::Other;
    }
    labelSlots(catalog, file, task);
    return catalog;
}

std::shared_ptr<const Lazy<Catalog>> contentsOf(const FoundFile& first,
                                                const std::vector<const FoundFile*>& members)
{
    std::vector<std::function<bool()>> checks;
    std::ranges::transform(members, std::back_inserter(checks), &FoundFile::stampCheck);
    const auto scan = [file = first.location, format = first.format,
                       isFolder = first.folderFormat != nullptr](const Task& task) {
        return scanSaved(file, *format, isFolder, task);
    };
    return CatalogCache::shared().contents(scan, [checks = std::move(checks)] {
        return std::ranges::all_of(checks, [](const auto& isUnchanged) { return isUnchanged(); });
    });
}

} // namespace

Checkpoint SavedFile::checkpoint(std::optional<Step> step, StepUnit unit) const
{
    Checkpoint result{path, step, unit, contents};
    for (const FileStamp& stamp : stamps) {
        result.bytes += stamp.size;
        result.modified = std::max(result.modified, stamp.modifiedNanoseconds);
    }
    return result;
}

SavedFile savedFileOf(const std::vector<const FoundFile*>& members, const SavedFile* earlier)
{
    // Of a set in several formats, such as weights and a graph, the most telling one speaks.
    const FoundFile& first =
        **std::ranges::min_element(members, {}, [](const FoundFile* member) { return member->format->kind; });
    SavedFile saved{.path = first.setName, .format = first.format, .isFolder = first.folderFormat != nullptr};
    for (const FoundFile* member : members) {
        saved.stamps.push_back(*member->stamp);
        saved.changedAt = std::max(saved.changedAt, member->changedAt);
    }
    const bool isAsBefore = earlier && earlier->stamps == saved.stamps && earlier->format == saved.format;
    saved.contents = isAsBefore ? earlier->contents : contentsOf(first, members);
    return saved;
}

Part::Kind partKind(const QString& name, const Format& format, const Catalog* catalog)
{
    if (namesTrainingState(name) && !name.contains(u"optimized"))
        return Part::Kind::TrainingState;
    if (catalog && catalog->isOneUnnamedArray())
        return Part::Kind::Array;
    if (catalog && catalog->tensors.empty() && catalog->model)
        return Part::Kind::Graph;
    return format.kind;
}

} // namespace tensorscope
