#include "readers/folders/NewestStep.h"

#include "model/core/Paths.h"
#include "readers/folders/files/StepName.h"

namespace tensorscope {
namespace {

bool mayHideLaterThan(const QString& path, const Checkpoint& newest)
{
    if (isAtOrUnder(newest.path, path))
        return true;
    const auto isLater = [&](const std::optional<StepName>& name, const QString& named) {
        return name && name->step > newest.step && isAtOrUnder(newest.path, folderOf(named));
    };
    const QString name = fileNameOf(path);
    return isLater(stepInName(stemOf(name)), path)
        || isLater(stepOfFolder(fileNameOf(folderOf(path))), folderOf(path))
        || (folderOf(path) == folderOf(newest.path)
            && (name.startsWith(u"last") || name.startsWith(u"latest")));
}

bool mayHideNewest(const QString& path, const Run& run)
{
    const bool mayHoldEvents =
        isAtOrUnder(run.folder, path) || (folderOf(path) == run.folder && path.contains(u"tfevents"));
    return (mayHoldEvents && !run.logged.empty()) || std::ranges::any_of(run.parts, [&](const Part& part) {
               return part.checkpoints.back().step && mayHideLaterThan(path, part.checkpoints.back());
           });
}

} // namespace

void requireKnownStep(const Source& source, std::optional<Step> step)
{
    for (const Error& problem : source.problems) {
        const auto hides = [&](const RunPointer& run) { return mayHideNewest(problem.path(), *run); };
        if (!step && problem.kind() == Error::Kind::Io && std::ranges::any_of(source.runs, hides)) {
            throw Error(
                Text::tr(
                    "it cannot be read and may hold the newest step; try again, or pick a step with --step"),
                problem.path(), Error::Kind::Io);
        }
    }
}

} // namespace tensorscope
