#include "readers/folders/runs/PartGrouping.h"

#include "model/core/Limits.h"
#include "readers/folders/files/StepName.h"

namespace tensorscope {
namespace {

using Evidence = StepName::Evidence;

/// A saved file, and what its path says.
struct Placement {
    const SavedFile* file = nullptr;
    QString home;
    QString stem;
    QString extension;
    std::optional<StepName> step;
    bool isInStepFolder = false;

    auto seriesKey() const { return std::tuple(home, step->base, extension, step->unit); }
};

/// The names of the consolidated models that Trainer saves into a `checkpoint-N`, by that folder's path.
QHash<QString, QString> wholeModelsByFolder(const std::vector<SavedFile>& files)
{
    static const QStringList names{"model.safetensors", "pytorch_model.bin", "adapter_model.safetensors",
                                   "adapter_model.bin"};
    QHash<QString, QString> models;
    for (const SavedFile& file : files) {
        const QString name = fileNameOf(file.path);
        if (names.contains(name) && fileNameOf(folderOf(file.path)).startsWith(u"checkpoint-"))
            models.insert(folderOf(file.path), name);
    }
    return models;
}

/// The folder of DeepSpeed's or FSDP's, from which a training resumes.
bool isTrainersShards(const SavedFile& file)
{
    return file.isFolder && matchesAnyPattern(fileNameOf(file.path), {"global_step*", "pytorch_model_fsdp*"});
}

class Grouper {
public:
    Grouper(QString root, const std::set<QString>& logFolders, Task task)
        : m_root(std::move(root))
        , m_logFolders(logFolders)
        , m_task(std::move(task))
    {
    }

    Grouping run(const std::vector<SavedFile>& files)
    {
        std::map<decltype(Placement().seriesKey()), std::vector<Placement>> series;
        std::vector<Placement> loners;
        const QHash<QString, QString> wholeModels = wholeModelsByFolder(files);
        for (const SavedFile& file : files) {
            m_task.throwIfStopped();
            if (const QString whole = wholeModels.value(folderOf(file.path));
                !whole.isEmpty() && isTrainersShards(file)) {
                m_grouping.passedOver.push_back(
                    {file.path, Text::tr("%1 beside it stands for it").arg(whole)});
                continue;
            }
            const Placement placement = place(file);
            (placement.step ? series[placement.seriesKey()] : loners).push_back(placement);
        }
        for (const auto& [key, members] : series) {
            if (members.size() == 1 && members.front().step->evidence == Evidence::Possible)
                loners.push_back(members.front());
            else
                addSeries(members, loners);
        }
        for (const Placement& loner : loners)
            addLoner(loner);
        return std::move(m_grouping);
    }

private:
    QString folderName(const QString& folder) const { return fileNameOf(folder == u"." ? m_root : folder); }

    Placement place(const SavedFile& file) const
    {
        const QString name = fileNameOf(file.path);
        const QString stem = stemOf(name);
        Placement placement{&file, file.folder, stem, name.mid(stem.size()), stepInName(stem)};
        const Evidence own = placement.step ? placement.step->evidence : Evidence::Possible;

        // A step's folder may have one of its own inside: `checkpoint-500/unet/model.safetensors`.
        QString inner;
        QString folder = file.folder;
        for (int level = 0; level < 2; ++level) {
            const QString folderStem = folderName(folder);
            const bool isNumber =
                std::ranges::all_of(folderStem, [](QChar digit) { return digit.isDigit(); });
            const std::optional<StepName> step = isNumber ? stepInName(folderStem) : stepOfFolder(folderStem);
            // An opened run's number is its id.
            const bool isStepFolder =
                step && (!isNumber || (own == Evidence::Possible && !m_logFolders.contains(folder)));
            if (isStepFolder && (folder == u"." ? level == 0 : !holdsAnyOf(folder, m_logFolders))) {
                const bool keepsOwn =
                    own == Evidence::Marked || (placement.step && placement.step->step == step->step);
                if (!keepsOwn)
                    placement.step = {stem, step->step, step->unit};
                placement.step->base = inner + placement.step->base;
                placement.step->evidence = Evidence::Marked;
                placement.home = folderOf(folder);
                placement.isInStepFolder = folder != u".";
                break;
            }
            if (folder == u".")
                break;
            inner = folderStem + '/';
            folder = folderOf(folder);
        }
        return placement;
    }

    static bool isSmallPickle(const SavedFile& file)
    {
        return file.format->globs.contains(u"*.pkl") && file.stamps.front().size <= 16 * limits::mebibyte;
    }

    /// Null if it cannot be read, or if too many have been scanned already: opening must stay quick.
    CatalogPointer peek(const SavedFile& file)
    {
        constexpr int mostScans = 64;
        if ((!file.format->mayStoreStep && !isSmallPickle(file)) || ++m_scans > mostScans)
            return nullptr;
        return attempt([&] { return file.contents->get(m_task.quiet()); }).value_or(nullptr);
    }

    static bool holdsNoTensor(const CatalogPointer& catalog)
    {
        return catalog && catalog->tensors.empty() && catalog->problems.empty() && !catalog->model;
    }

    /// Predictions, a vocabulary or the like are no checkpoint.
    void setAside(const Placement& placement, const Catalog& catalog)
    {
        static const QStringList settingsNames{"args", "config",  "params",  "hparams",
                                               "opt",  "options", "settings"};
        if (!settingsNames.contains(placement.stem, Qt::CaseInsensitive))
            return m_grouping.passedOver.push_back({placement.file->path, Text::tr("it holds no tensor")});
        Properties settings;
        for (const auto& [name, value] : catalog.metadata) {
            if (!name.endsWith(u"__class__"))
                settings[QString(name).replace('/', '.')] = value;
        }
        m_grouping.settings.emplace(placement.home, std::make_shared<Properties>(std::move(settings)));
    }

    /// `ckpt_13.keras` does not say what it counts, but its optimizer is many more than 13 steps on.
    bool isNumberedByEpoch(const Placement& member)
    {
        const bool isKeras = member.extension.endsWith(u".keras") || member.extension.endsWith(u"h5");
        const CatalogPointer catalog = isKeras ? peek(*member.file) : nullptr;
        return catalog && catalog->storedStep.value_or(0) / 2 >= member.step->step;
    }

    void addSeries(const std::vector<Placement>& members, std::vector<Placement>& loners)
    {
        std::map<Step, const Placement*> byStep;
        for (const Placement& member : members) {
            if (!byStep.try_emplace(member.step->step, &member).second)
                loners.push_back(member);
        }
        const Placement& first = *byStep.begin()->second;
        const CatalogPointer sample = isSmallPickle(*first.file) ? peek(*first.file) : nullptr;
        if (holdsNoTensor(sample) && partKind(first.stem, *first.file->format) != Part::Kind::TrainingState) {
            for (const auto& [step, member] : byStep)
                setAside(*member, *sample);
            return;
        }
        const auto trained = byStep.upper_bound(0);
        const bool countsEpochs = trained != byStep.end() && isNumberedByEpoch(*trained->second);
        PlacedPart part{{first.step->base}, first.home, first.extension, first.isInStepFolder};
        for (const auto& [step, member] : byStep) {
            const StepUnit unit = countsEpochs ? StepUnit::Epochs : member->step->unit;
            part.checkpoints.push_back(member->file->checkpoint(step, unit));
        }

        const bool isNameless = part.name.isEmpty();
        const QString folder = folderName(part.home);
        const bool mayBeDumps = isNameless && !folder.contains(u"checkpoint") && !folder.contains(u"ckpt");
        part.kind = partKind(part.name, *first.file->format, mayBeDumps ? peek(*first.file).get() : nullptr);
        if (isNameless && part.kind == Part::Kind::Array) {
            // `conv0/step_100.npy` is the tensor `conv0` of the run around it.
            part.name = folder;
            if (!m_logFolders.contains(part.home))
                part.home = folderOf(part.home);
        } else if (isNameless) {
            part.name = "checkpoint";
        }
        if (first.file->format->mayStoreStep)
            m_steppedFiles.emplace(part.home, std::pair(m_grouping.parts.size(), first.file));
        m_grouping.parts.push_back(std::move(part));
    }

    void addLoner(const Placement& loner)
    {
        const SavedFile& file = *loner.file;
        Checkpoint checkpoint = file.checkpoint();
        const bool isNumbered = loner.step && loner.step->evidence != Evidence::Possible;
        const CatalogPointer catalog = isNumbered ? nullptr : peek(file);
        if (holdsNoTensor(catalog))
            return setAside(loner, *catalog);
        if (isNumbered) {
            checkpoint.step = loner.step->step;
            checkpoint.unit = loner.step->unit;
        } else if (catalog && catalog->storedStep) {
            checkpoint.step = catalog->storedStep;
            checkpoint.unit = catalog->storedStepUnit;
            if (joinSeries(loner, checkpoint, *catalog))
                return;
            m_steppedFiles.emplace(loner.home, std::pair(m_grouping.parts.size(), &file));
        }
        const Part part{loner.stem, partKind(loner.stem, *file.format, catalog.get()), {checkpoint}};
        m_grouping.parts.push_back({part, loner.home, loner.extension});
    }

    /// `last.ckpt` and `best.pt` are further steps of the part beside them that holds the same tensors.
    bool joinSeries(const Placement& loner, const Checkpoint& checkpoint, const Catalog& catalog)
    {
        const auto [begin, end] = m_steppedFiles.equal_range(loner.home);
        for (auto candidate = begin; candidate != end; ++candidate) {
            const auto [index, sample] = candidate->second;
            PlacedPart& part = m_grouping.parts[index];
            if (part.extension != loner.extension || part.checkpoints.front().unit != checkpoint.unit)
                continue;
            const CatalogPointer other = peek(*sample);
            if (!other
                || !std::ranges::equal(other->tensors, catalog.tensors, {}, &TensorEntry::name,
                                       &TensorEntry::name))
                continue;

            const auto place =
                std::ranges::lower_bound(part.checkpoints, checkpoint.step, {}, &Checkpoint::step);
            if (place == part.checkpoints.end() || place->step != checkpoint.step) {
                if (part.name == stemOf(fileNameOf(sample->path)))
                    part.name = "checkpoint";
                part.checkpoints.insert(place, checkpoint);
                return true;
            }
            if (loner.stem.contains(u"last") || loner.stem.contains(u"latest")
                || loner.stem.contains(u"best")) {
                const QString reason = Text::tr("it holds the same step as %1").arg(fileNameOf(place->path));
                m_grouping.passedOver.push_back({checkpoint.path, reason});
                return true;
            }
        }
        return false;
    }

    QString m_root;
    const std::set<QString>& m_logFolders;
    Task m_task;
    Grouping m_grouping;
    /// By home: the parts that a file with a stored step could join, each with one of its files.
    std::multimap<QString, std::pair<std::size_t, const SavedFile*>> m_steppedFiles;
    int m_scans = 0;
};

} // namespace

Grouping groupIntoParts(const std::vector<SavedFile>& files, const QString& root,
                        const std::set<QString>& logFolders, const Task& task)
{
    return Grouper(root, logFolders, task).run(files);
}

bool holdsAnyOf(const QString& folder, const std::set<QString>& folders)
{
    if (folder == u".")
        return !folders.empty();
    const auto inner = folders.lower_bound(folder + '/');
    return folders.contains(folder) || (inner != folders.end() && isAtOrUnder(*inner, folder));
}

} // namespace tensorscope
