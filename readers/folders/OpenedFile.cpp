#include "readers/Registry.h"
#include "readers/Unrecognised.h"
#include "readers/folders/Opened.h"
#include "readers/folders/files/SavedFile.h"
#include "readers/folders/files/SideFiles.h"
#include "readers/folders/files/StepName.h"
#include "readers/formats/raw/RawDump.h"
#include "readers/formats/text/TextFormats.h"

namespace tensorscope {
namespace {

FoundFile watchedFile(const Location& location, bool isFoundInFolder)
{
    FoundFile file;
    file.location = location;
    file.isFoundInFolder = isFoundInFolder;
    return file;
}

/// From its name, else from that of a folder such as `checkpoint-500`, else from the file itself.
Checkpoint steppedCheckpoint(const SavedFile& file, const Catalog& catalog)
{
    const auto own = stepInName(stemOf(fileNameOf(file.path)));
    const auto folders = stepOfFolder(fileNameOf(folderOf(file.path)));
    if (own && own->evidence != StepName::Evidence::Possible)
        return file.checkpoint(own->step, own->unit);
    if (folders)
        return file.checkpoint(folders->step, folders->unit);
    return file.checkpoint(catalog.storedStep, catalog.storedStepUnit);
}

Part partInMemory(const QString& name, const QString& path, const Catalog& catalog)
{
    const auto contents = std::make_shared<Lazy<Catalog>>([catalog](const Task&) { return catalog; });
    return {name, Part::Kind::Array, {steppedCheckpoint({.path = path, .contents = contents}, catalog)}};
}

class PastedText : public Opened {
public:
    explicit PastedText(SourceSpec spec)
        : m_spec(std::move(spec))
    {
    }

    std::optional<Survey> survey(const Task& task) override
    {
        if (m_isRead)
            return std::nullopt;
        Survey survey;
        if (const Result<Catalog> catalog = attempt([&] { return scan(task); }))
            survey.plans["."].parts = {partInMemory("pasted", {}, *catalog)};
        else
            survey.failure = catalog.error();
        m_isRead = true;
        return survey;
    }

private:
    Catalog scan(const Task& task) const
    {
        const Probe probe = probeOf(ByteRange(m_spec.text.toUtf8()));
        for (const Format& format : formats()) {
            if (format.scan && attempt([&] { return format.recognises(probe); }).value_or(false))
                return scanAs(format, probe, task);
        }
        throw Error(Text::tr("the pasted text holds no printed tensor and no table of numbers"));
    }

    SourceSpec m_spec;
    bool m_isRead = false;
};

class OpenedFile : public Opened {
public:
    OpenedFile(const Location& location, SourceSpec spec)
        : m_spec(std::move(spec))
        , m_file(watchedFile(location, false))
    {
        const Location folder = location.parent();
        if (const FolderCheckpointFormat* format = m_spec.raw ? nullptr : recogniseFolderOf(location))
            m_file = foundFolderCheckpoint(folder, *format);
        std::vector<Location> folders{folder};
        if (folder.name().startsWith(u"checkpoint") || folder.name() == u"weights"
            || folder.name() == u"nerfstudio_models")
            folders.push_back(folder.parent());
        if (folder.parent().name() == u"point_cloud")
            folders.push_back(folder.parent().parent());
        for (const Location& around : folders) {
            for (const QString& name : sideFileNames())
                m_sideFiles.push_back(watchedFile(around.child(name), true));
        }
        if (folder.name() == u"checkpoints")
            m_sideFiles.push_back(watchedFile(folder.parent().child("recording").child("config.conf"), true));
    }

    std::optional<Survey> survey(const Task& task) override
    {
        const std::optional<FileStamp> before = m_file.stamp;
        const FoundFile::Change change = m_file.update();
        m_isStale |= change == FoundFile::Change::Other
                  || (m_file.stamp != before && (!m_file.log || m_hasPrintedTensors));
        m_isStale |= updateMembers();
        m_isStale |= updateFiles(m_sideFiles) == FoundFile::Change::Other;
        if (!m_isStale)
            return std::nullopt;

        Survey survey;
        RunPlan plan{.folder = folderOf(m_spec.path)};
        for (const FoundFile& file : m_sideFiles) {
            if (file.settings)
                plan.settings.push_back(file.settings);
            if (file.problem && file.problem->kind() == Error::Kind::Io)
                survey.problems.push_back(*file.problem);
        }
        const Result<void> outcome = attempt([&] { read(plan, survey, task); });
        if (outcome)
            survey.plans["."] = std::move(plan);
        else
            survey.failure = outcome.error();
        m_isStale = false;
        return survey;
    }

private:
    QString setName() const { return m_file.stamp ? m_file.setName : m_spec.path; }

    /// Watches the files that may be in one set with it, or whose set it names. Gives whether any changed.
    bool updateMembers()
    {
        std::vector<Location> found;
        const bool mayBeSet = !m_file.stamp || (m_file.format && m_file.format->setName);
        const Location folder = m_file.location.parent();
        const QString start = stemOf(fileNameOf(setName()));
        const auto mayBeMember = [&](const FolderEntry& entry) {
            return entry.kind == FolderEntry::Kind::File && entry.name.startsWith(start);
        };
        const FolderListing listing = mayBeSet ? folder.list(mayBeMember) : FolderListing();
        for (const FolderEntry& entry : listing.entries)
            found.push_back(folder.child(entry.name));
        bool hasChanged = !std::ranges::equal(found, m_members, {}, {}, &FoundFile::location);
        if (hasChanged) {
            m_members.clear();
            for (const Location& member : found)
                m_members.push_back(watchedFile(member, true));
        }
        hasChanged |= std::exchange(m_listingProblem, listing.problem) != listing.problem;
        hasChanged |= updateFiles(m_members) == FoundFile::Change::Other;
        return hasChanged;
    }

    void read(RunPlan& plan, Survey& survey, const Task& task)
    {
        if (m_spec.raw) {
            const Catalog catalog{Text::tr("raw dump"),
                                  {{.tensor = rawTensor(m_file.location, *m_spec.raw)}}};
            plan.parts = {partInMemory(stemOf(fileNameOf(m_spec.path)), m_spec.path, catalog)};
        } else if (m_file.log) {
            plan.logs = {m_file.log};
            if (m_file.header.contains("output_dir"))
                plan.hparams = m_file.header;
            if (m_file.isLog(LogKind::Console))
                addPrintedTensors(plan, task);
            if (m_file.problem)
                survey.problems.push_back(*m_file.problem);
        } else if (m_file.isExport) {
            throw Error(
                Text::tr(
                    "it is a table that Tensorscope exported, and no log; open the run that it came from"),
                m_spec.path);
        } else if (const std::vector<const FoundFile*> files = savedFiles(); !files.empty()) {
            m_saved = savedFileOf(files, &m_saved);
            const CatalogPointer catalog = m_saved.contents->get(task);
            const QString name = stemOf(fileNameOf(m_saved.path));
            // Lightning's names count epochs, versions or nothing.
            const Checkpoint checkpoint = m_file.header.contains("global_step")
                                            ? m_saved.checkpoint(catalog->storedStep, StepUnit::Iterations)
                                            : steppedCheckpoint(m_saved, *catalog);
            plan.parts = {{name, partKind(name, *m_saved.format, catalog.get()), {checkpoint}}};
        } else {
            requireReadableSet();
            const Probe probe = probeFile(m_file.location);
            const std::optional<Error> diagnosis =
                m_file.problem ? m_file.problem : diagnoseUnreadable(probe);
            survey.isUnrecognised = !diagnosis;
            throw diagnosis.value_or(unrecognisedError(probe));
        }
    }

    /// A console log may hold tensors between its metrics.
    void addPrintedTensors(RunPlan& plan, const Task& task)
    {
        static const Format printed = printedTensorsFormat();
        const Result<Catalog> catalog =
            attempt([&] { return scanAs(printed, probeFile(m_file.location), task); });
        m_hasPrintedTensors = catalog.has_value();
        if (catalog)
            plan.parts = {partInMemory(stemOf(fileNameOf(m_spec.path)), m_spec.path, *catalog)};
    }

    /// A prefix whose files cannot be looked at is not missing.
    void requireReadableSet() const
    {
        std::vector<std::optional<Error>> problems{m_listingProblem};
        std::ranges::transform(m_members, std::back_inserter(problems), &FoundFile::problem);
        for (const std::optional<Error>& problem : problems) {
            if (problem && problem->kind() == Error::Kind::Io)
                throw Error(*problem);
        }
    }

    std::vector<const FoundFile*> savedFiles() const
    {
        std::vector<const FoundFile*> files;
        if (m_file.format)
            files.push_back(&m_file);
        for (const FoundFile& member : m_members) {
            if (member.format && member.format->scan && member.setName == setName())
                files.push_back(&member);
        }
        return files;
    }

    SourceSpec m_spec;
    FoundFile m_file;
    std::vector<FoundFile> m_members;
    std::vector<FoundFile> m_sideFiles;
    std::optional<Error> m_listingProblem;
    SavedFile m_saved;
    bool m_hasPrintedTensors = false;
    bool m_isStale = true;
};

} // namespace

std::unique_ptr<Opened> openedFile(const Location& location, const SourceSpec& spec)
{
    if (spec.path.isEmpty())
        return std::make_unique<PastedText>(spec);
    return withArtifacts(std::make_unique<OpenedFile>(location, spec), location.parent());
}

} // namespace tensorscope
