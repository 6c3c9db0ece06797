#pragma once

#include "readers/folders/RunPlan.h"

namespace tensorscope {

/// What an opened path holds, as far as can be told without reading its logs.
struct Survey {
    RunPlans plans;
    std::optional<Error> failure;
    bool isUnrecognised = false;
    std::vector<Error> problems;
    std::vector<PassedOver> passedOver;
    std::vector<std::shared_ptr<LogFile>> logs;
};

/// A file or a folder that the user opened.
class Opened {
public:
    virtual ~Opened() = default;

    /// Looks at it again. Gives a survey the first time, and whenever more has changed than that a log grew;
    /// logs that grew have a backlog.
    virtual std::optional<Survey> survey(const Task& task) = 0;
};

std::unique_ptr<Opened> openedFolder(const QString& path);
/// Also for a checkpoint's prefix, a raw dump or pasted text.
std::unique_ptr<Opened> openedFile(const SourceSpec& spec);

} // namespace tensorscope
