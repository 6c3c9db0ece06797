#include "model/core/Numbers.h"
#include "readers/folders/files/StepName.h"
#include "readers/folders/layouts/FolderFormat.h"

#include <QDir>

namespace tensorscope {
namespace {

const QString stateName = QStringLiteral("trainer_state.json");
const QString argumentsName = QStringLiteral("training_args.bin");

QString trainerEventTag(const QString& key, const Log&)
{
    return key.startsWith(u"eval_") || key.startsWith(u"test_") ? key.left(4) + '/' + key.mid(5)
                                                                : "train/" + key;
}

QString textSetting(const Properties& settings, const QString& name)
{
    const auto found = settings.find(name);
    return found == settings.end() ? QString() : propertyText(found->second);
}

/// A folder into which Trainer saved: a `checkpoint-N`, or the `output_dir` itself.
struct Save {
    const FoundFile* state = nullptr;
    const FoundFile* arguments = nullptr;
    Step step = 0;

    explicit Save(const FoundFolder& folder)
        : state(folder.findFile(stateName))
        , arguments(folder.findFile(argumentsName))
    {
        state = state && state->log ? state : nullptr;
        const std::optional<StepName> named = stepOfFolder(folder.location.name());
        // Only `save_state` writes one at the top, and it does so at the end.
        const Step guess = named ? named->step : std::numeric_limits<Step>::max();
        step = parseInteger(state ? textSetting(state->header, "global_step") : QString()).value_or(guess);
    }

    explicit operator bool() const { return state || arguments; }
    /// Each state holds the whole history so far.
    auto recency() const { return std::tuple(state != nullptr, step, state ? state->stamp->size : 0); }
};

/// `./logs` beside `./results`, wherever the two have been moved together.
const FoundFolder* loggingFolder(const FoundFolder& output, const Properties& arguments)
{
    const QString from = textSetting(arguments, "output_dir").replace('\\', '/');
    const QString to = textSetting(arguments, "logging_dir").replace('\\', '/');
    if (to.isEmpty() || from.startsWith('/') != to.startsWith('/'))
        return nullptr;
    const QString base = QString("/_").repeated(16) + '/';
    const FoundFolder* folder = &output;
    for (const QString& name :
         QDir(QDir::cleanPath(base + from)).relativeFilePath(QDir::cleanPath(base + to)).split('/')) {
        if (folder && name != u"." && !name.isEmpty())
            folder = name == u".." ? folder->parent : folder->findChild(name);
    }
    return folder;
}

std::vector<const FoundFile*> eventsOfStarts(const FoundFolder& output)
{
    std::vector<const FoundFile*> events;
    if (const FoundFolder* runs = output.findChild("runs")) {
        for (const FoundFolder* start : runs->children)
            std::ranges::copy(start->logs(LogKind::Events), std::back_inserter(events));
    }
    return events;
}

void addOtherEvents(const FoundFolder& output, ClaimedRun& run)
{
    for (const char* name : {"logs", "tb"}) {
        if (const FoundFolder* inner = output.findChild(name))
            std::ranges::copy(inner->logs(LogKind::Events), std::back_inserter(run.logs));
    }
    const FoundFolder* named = loggingFolder(output, run.hparams);
    // Several trainings may share it.
    for (const FoundFile* file : named ? named->logs(LogKind::Events) : std::vector<const FoundFile*>()) {
        const QString owner = textSetting(file->header, "output_dir");
        if (owner.isEmpty() || owner == textSetting(run.hparams, "output_dir"))
            run.logs.push_back(file);
    }
    // The time is in a file's name; its folder's begins with the month's.
    std::ranges::stable_sort(run.logs, NaturalOrder(),
                             [](const FoundFile* file) { return file->location.name(); });
}

std::optional<FolderClaim> claimOutputFolder(const FoundFolder& folder)
{
    const Save top(folder);
    if (top && folder.parent && stepOfFolder(folder.location.name()))
        return std::nullopt;
    std::vector<Save> saves{top};
    for (const FoundFolder* child : folder.children) {
        if ((child->findFile(stateName) || child->findFile(argumentsName))
            && stepOfFolder(child->location.name()))
            saves.emplace_back(*child);
    }
    std::erase_if(saves, [](const Save& save) { return !save; });
    std::ranges::stable_sort(saves, std::greater(), &Save::recency);

    ClaimedRun run{.logs = eventsOfStarts(folder), .spelling = {trainerEventTag}};
    const auto hasArguments = [](const FoundFile* file) { return file->header.contains("output_dir"); };
    if (saves.empty() && std::ranges::none_of(run.logs, hasArguments))
        return std::nullopt;
    FolderClaim claim;
    for (const Save& save : saves) {
        if (run.hparams.empty() && save.arguments && save.arguments->settings)
            run.hparams = *save.arguments->settings;
        else if (run.hparams.empty() && save.arguments && save.arguments->problem)
            claim.problems.push_back(*save.arguments->problem);
        if (&save != &saves.front())
            claim.redundant.push_back(save.state);
    }
    addOtherEvents(folder, run);
    if (!saves.empty() && saves.front().state)
        run.logs.push_back(saves.front().state);
    // `save_model` leaves the arguments beside any copy of the model.
    if (run.logs.empty() && saves.size() == 1 && top)
        return std::nullopt;

    if (top.state && top.step < saves.front().step
        && std::ranges::any_of(folder.files, &FoundFile::isSaved)) {
        const QString cause =
            Text::tr("the model at its top is stale: it is of step %1, and the training went on to %2");
        claim.problems.emplace_back(cause.arg(groupedText(top.step), groupedText(saves.front().step)),
                                    folder.location.path());
    }
    claim.runs = {run};
    return claim;
}

} // namespace

FolderFormat huggingFaceTrainerFormat()
{
    return {.name = Text::tr("Hugging Face Trainer"), .claim = claimOutputFolder};
}

} // namespace tensorscope
