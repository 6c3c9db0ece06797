#include "model/health/FindingOrder.h"

#include "model/spec/Cursor.h"

#include <algorithm>

namespace tensorscope {

void sortFindings(std::vector<Finding>& findings, const Snapshot& snapshot, const Workspace& workspace,
                  const Task& task)
{
    // The position comes last, and keeps equals in their order.
    using Place = std::tuple<Finding::Severity, std::size_t, bool, std::optional<Step>, bool, std::size_t>;
    std::vector<Place> places;
    std::map<RunAddress, std::size_t> trainings;
    for (const Finding& finding : findings) {
        task.throwIfStopped();
        const std::optional<RunAddress> saver = checkpointRunOf(snapshot, workspace, finding.run);
        const std::size_t training =
            trainings.try_emplace(saver.value_or(finding.run), trainings.size()).first->second;
        // Curves may count epochs where captures count iterations.
        std::optional<Step> began = finding.onset ? finding.onset : finding.step;
        if (began && saver)
            began = checkpointStep(snapshot, workspace, finding.address(), *began, *saver).value_or(*began);
        // Weights are saved now and then, so what they hold is mostly the aftermath of what a curve shows.
        const bool isAftermath = !finding.isOnCurve && !finding.isOrigin;
        places.emplace_back(finding.severity, training, isAftermath, began, !finding.isOrigin, places.size());
    }
    std::ranges::sort(places);

    std::vector<Finding> sorted;
    sorted.reserve(findings.size());
    for (const Place& place : places)
        sorted.push_back(std::move(findings[std::get<5>(place)]));
    findings = std::move(sorted);
}

} // namespace tensorscope
