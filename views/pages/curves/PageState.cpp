#include "views/pages/curves/PageState.h"

namespace tensorscope {

void PageState::pick(const Card& card, const RunAddress& run, Step step)
{
    const Snapshot& snapshot = view.snapshot();
    const TensorAddress& old = view.workspace().selection;
    const auto checkpoints = checkpointRunOf(snapshot, view.workspace(), run);
    const RunPointer curves = snapshot.findRun(run);

    revealed = {run.source, run.run, {}, {}};
    if (checkpoints && snapshot.findRun(*checkpoints)->findPart(old.part))
        revealed = {checkpoints->source, checkpoints->run, old.part, old.name};
    else if (curves && old.part.isEmpty() && curves->logged.contains(old.name))
        revealed.name = old.name;
    view.session.edit([&](Workspace& workspace) {
        workspace.cursor = momentAt(snapshot, workspace, leadingTag(*runs, card.tags.value(0), run), step);
        workspace.selection = revealed;
    });
}

void PageState::showOnly(const std::vector<RunAddress>& chosen) const
{
    view.session.edit([&](Workspace& workspace) {
        for (const ShownRun& run : shownRuns(view.snapshot(), workspace))
            workspace.hiddenRuns.insert(run.address);
        for (const RunAddress& run : chosen)
            workspace.hiddenRuns.erase(run);
    });
}

void PageState::showAllRuns() const
{
    view.session.edit([](Workspace& workspace) { workspace.hiddenRuns.clear(); });
}

void PageState::openAsTensor(const RunAddress& run, const QString& tag)
{
    revealed = {run.source, run.run, {}, tag};
    view.session.edit([&](Workspace& workspace) {
        workspace.selection = revealed;
        workspace.page = pageName::tensor;
    });
}

void PageState::touch(const QString& cardId)
{
    if (std::exchange(m_touched, cardId) != cardId)
        emit touchedChanged();
}

void PageState::hover(std::optional<Step> step)
{
    if (std::exchange(m_hoveredStep, step) != step)
        emit hoverChanged();
}

} // namespace tensorscope
