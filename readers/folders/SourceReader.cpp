#include "readers/folders/SourceReader.h"

#include "readers/containers/remote/Remotes.h"
#include "readers/folders/Opened.h"
#include "readers/folders/runs/RunAssembler.h"
#include "readers/formats/cameras/DataSets.h"

namespace tensorscope {
namespace {

bool holdsNothing(const Source& source)
{
    return std::ranges::all_of(source.runs, [](const RunPointer& run) {
        return run->scalars.empty() && run->logged.empty() && run->parts.empty() && run->hparams.empty();
    });
}

bool isSameSource(const Source& left, const Source& right)
{
    const auto members = [](const Source& source) {
        return std::tie(source.isFolder, source.isLoading, source.runs, source.failure, source.problems,
                        source.passedOver);
    };
    return members(left) == members(right);
}

} // namespace

struct SourceReader::State {
    SourceSpec spec;
    Location location;
    std::vector<FolderFormat> formats;
    std::shared_ptr<const nerf::DataSetReader> dataSets;
    bool isFolder = false;
    std::unique_ptr<Opened> opened;
    Survey survey;
    RunAssembler assembler;
    SourcePointer latest;
    /// Stays set through a cancelled refresh, so that the next one finishes its work.
    bool hasNews = false;

    /// Whether the path was there when `latest` was read. A checkpoint's prefix never is.
    bool wasPresent = false;

    /// Looks at the opened path itself. Gives why it is out of reach, if it once was there or the system is
    /// at fault.
    std::optional<Error> locate()
    {
        if (spec.path.isEmpty())
            return std::nullopt;
        const Result<bool> isPresent = attempt([&] {
            const std::optional<FileStamp> stamp = location.status();
            if (!stamp)
                return false;
            // A path that is missing at first may become either.
            if (std::exchange(isFolder, stamp->isFolder) != stamp->isFolder)
                opened.reset();
            return true;
        });
        if (!isPresent)
            return isPresent.error();
        wasPresent |= *isPresent;
        return wasPresent && !*isPresent ? std::optional(systemError(spec.path, ENOENT)) : std::nullopt;
    }

    /// What was read stays, as a mount may be back in a moment.
    SourcePointer outOfReach(const Error& reason)
    {
        if (!latest || latest->failure != reason) {
            latest =
                std::make_shared<Source>(Source{.spec = spec,
                                                .isFolder = isFolder,
                                                .runs = latest ? latest->runs : std::vector<RunPointer>(),
                                                .failure = reason,
                                                .dataSets = dataSets});
        }
        hasNews = true;
        return latest;
    }

    SourcePointer assemble(bool isLoading)
    {
        auto source = std::make_shared<Source>(Source{.spec = spec,
                                                      .isFolder = isFolder,
                                                      .isLoading = isLoading,
                                                      .failure = survey.failure,
                                                      .isUnrecognised = survey.isUnrecognised,
                                                      .problems = survey.problems,
                                                      .passedOver = survey.passedOver,
                                                      .dataSets = dataSets});
        assembler.assemble(survey.plans, survey.databases, *source);
        if (!isFolder && !isLoading && !source->problems.empty() && holdsNothing(*source)) {
            source->failure = source->problems.front();
            source->problems.clear();
            source->runs.clear();
        }
        // A tracker's log may have only deleted runs, or none yet.
        if (!isFolder && !isLoading && !source->failure && source->runs.empty())
            source->failure = Error(source->passedOver.empty() ? Text::tr("it holds no run")
                                                               : source->passedOver.front().reason,
                                    spec.path);
        return source;
    }
};

SourceReader::SourceReader(const SourceSpec& spec)
    : SourceReader(spec, fileSystemOf(spec.path), folderFormats())
{
}

SourceReader::SourceReader(SourceSpec spec, std::shared_ptr<const FileSystem> system,
                           std::vector<FolderFormat> formats)
    : m_state(std::make_unique<State>(State{.spec = std::move(spec), .formats = std::move(formats)}))
{
    m_state->location = Location(m_state->spec.path, std::move(system));
    m_state->dataSets = dataSetsBeside(m_state->location);
}

SourceReader::~SourceReader() = default;

SourcePointer SourceReader::refresh(const Task& task, const Publish& publish)
{
    State& state = *m_state;
    // A file is read with its neighbours.
    (state.isFolder ? state.location : state.location.parent()).lookAgain();
    if (const std::optional<Error> reason = state.locate())
        return state.outOfReach(*reason);
    if (!state.opened)
        state.opened = state.isFolder ? openedFolder(state.location, state.formats)
                                      : openedFile(state.location, state.spec);

    if (std::optional<Survey> survey = state.opened->survey(task)) {
        state.survey = std::move(*survey);
        state.hasNews = true;
    }
    std::vector<LogFile*> behind;
    const auto addBehind = [&](const std::vector<LogPointer>& logs) {
        for (const LogPointer& log : logs) {
            if (log->backlog() > 0)
                behind.push_back(log.get());
        }
    };
    addBehind(state.survey.databases);
    for (const auto& [name, plan] : state.survey.plans)
        addBehind(plan.logs);
    state.hasNews |= !behind.empty();
    if (!state.hasNews)
        return state.latest;

    const auto showProgress = [&] { publish(state.assemble(!state.latest)); };
    readLogs(behind, task, publish ? showProgress : std::function<void()>());
    if (const std::optional<Error> reason = state.locate())
        return state.outOfReach(*reason);
    if (const SourcePointer source = state.assemble(false);
        !state.latest || !isSameSource(*source, *state.latest))
        state.latest = source;
    state.hasNews = false;
    return state.latest;
}

SourcePointer SourceReader::readOnce(const Task& task)
{
    SourcePointer source = refresh(task);
    if (source->failure)
        throw Error(*source->failure);
    if (!source->problems.empty() && holdsNothing(*source))
        throw Error(source->problems.front());
    if (source->runs.empty()) {
        QString cause = Text::tr("the folder is empty, or holds no logs, checkpoints or tensors");
        if (!source->passedOver.empty()) {
            // A file says more than the hidden folders, which come first.
            const auto isFile = [](const PassedOver& item) {
                return fileNameOf(item.path).lastIndexOf('.') > 0;
            };
            const auto file = std::ranges::find_if(source->passedOver, isFile);
            const PassedOver& first = file == source->passedOver.end() ? source->passedOver.front() : *file;
            cause += Text::tr("; passed over: %1 (%2)").arg(fileNameOf(first.path), first.reason);
            if (source->passedOver.size() > 1)
                cause += Text::tr(", and %1 more").arg(source->passedOver.size() - 1);
        }
        throw Error(cause, source->spec.path);
    }
    return source;
}

SourcePointer readSource(const SourceSpec& spec, const Task& task)
{
    return SourceReader(spec).readOnce(task);
}

} // namespace tensorscope
