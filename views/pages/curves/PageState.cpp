#include "views/pages/curves/PageState.h"

#include "model/curves/DerivedCurves.h"

namespace tensorscope {
namespace {

/// Gives whether it was another.
template <class T>
bool renew(std::shared_ptr<const T>& held, T value)
{
    if (value == *held)
        return false;
    held = std::make_shared<T>(std::move(value));
    return true;
}

void dropBrushes(Workspace& workspace)
{
    auto spec = workspace.spec<CurveSpec>();
    spec.brushes.clear();
    workspace.setSpec(spec);
}

} // namespace

/// With thousands of runs, each stage takes a millisecond or more, and so is left out of a frame of a pan.
void PageState::refresh()
{
    const Workspace& workspace = view.workspace();
    const CurveSpec old = std::exchange(spec, workspace.spec<CurveSpec>());
    const auto origin = std::tie(view.snapshot(), workspace.runColors, workspace.chosenColors,
                                 workspace.runLabels, spec.options.groups);
    bool hasChanged = origin != m_origin;
    if (hasChanged) {
        m_origin = origin;
        hasChanged = renew(all, allRuns(view.snapshot(), workspace));
    }
    if (hasChanged || spec.runFilter != old.runFilter || spec.where != old.where)
        hasChanged = renew(listed, listedRuns(*all, spec.runFilter, spec.where));
    if (renew(hidden, workspace.hiddenRuns) || hasChanged)
        renew(runs, withoutHidden(*listed, *hidden));
}

QString PageState::loggedTagOf(const QString& tag) const
{
    return DerivedCurves(spec.derived).loggedTagOf(tag);
}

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
        workspace.cursor =
            momentAt(snapshot, workspace, leadingTag(*runs, loggedTagOf(card.tags.value(0)), run), step);
        workspace.selection = revealed;
    });
}

void PageState::showOnly(const std::vector<RunAddress>& chosen) const
{
    view.session.edit([&](Workspace& workspace) {
        for (const ShownRun& run : *all)
            workspace.hiddenRuns.insert(run.address);
        for (const RunAddress& run : chosen)
            workspace.hiddenRuns.erase(run);
        dropBrushes(workspace);
    });
}

void PageState::showAllRuns() const
{
    view.session.edit([](Workspace& workspace) {
        workspace.hiddenRuns.clear();
        dropBrushes(workspace);
    });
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
