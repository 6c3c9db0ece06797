#include "model/spec/Session.h"

namespace tensorscope {
namespace {

constexpr std::size_t historyLength = 200;
constexpr int gestureMilliseconds = 700;

std::map<QString, QStringList> flatSettings(const Workspace& workspace)
{
    std::map<QString, QStringList> flat;
    for (const auto& [key, settings] : workspace.specs) {
        for (const auto& [name, items] : settings)
            flat[key + '/' + name] = items;
    }
    for (const auto& [source, settings] : workspace.activations) {
        for (const auto& [name, items] : settings)
            flat["activations/" + source + '/' + name] = items;
    }
    return flat;
}

/// What differs, if it is only what a drag or a held key can change; else nothing.
QStringList gestureChanges(const Workspace& before, Workspace after)
{
    QStringList names;
    if (before.cursor != after.cursor)
        names << "cursor";
    const auto oldSettings = flatSettings(before);
    const auto newSettings = flatSettings(after);
    for (const auto& [name, items] : newSettings) {
        if (!oldSettings.contains(name) || oldSettings.at(name) != items)
            names << name;
    }
    // A brush hides and shows runs as it moves.
    if (!names.isEmpty())
        after.hiddenRuns = before.hiddenRuns;
    after.cursor = before.cursor;
    after.specs = before.specs;
    after.activations = before.activations;
    return before == after ? names : QStringList();
}

} // namespace

void Session::edit(const Change& change)
{
    Workspace edited = m_workspace;
    change(edited);
    if (edited == m_workspace)
        return;

    const QStringList names = gestureChanges(m_workspace, edited);
    const bool continuesGesture =
        !names.isEmpty() && names == m_lastChanged && !m_sinceLastEdit.hasExpired(gestureMilliseconds);
    if (!continuesGesture)
        m_past.push_back(std::move(m_workspace));
    if (m_past.size() > historyLength)
        m_past.erase(m_past.begin());
    m_future.clear();
    m_lastChanged = names;
    m_sinceLastEdit.start();

    m_workspace = std::move(edited);
    emit changed();
}

void Session::amend(const Change& change)
{
    Workspace amended = m_workspace;
    change(amended);
    if (amended == m_workspace)
        return;
    if (!isModified())
        m_saved = amended;
    m_workspace = std::move(amended);
    emit changed();
}

void Session::reset(Workspace workspace)
{
    m_past.clear();
    m_future.clear();
    m_lastChanged.clear();
    m_saved = workspace;
    m_workspace = std::move(workspace);
    emit changed();
}

bool Session::isModified() const
{
    // Colours are given out as runs appear, and are no choice of the user's.
    const auto choices = [](const Workspace& of) {
        return std::tie(of.sources, of.page, of.pinnedPage, of.cursor, of.selection, of.hiddenRuns,
                        of.chosenColors, of.runLabels, of.curveLinks, of.specs, of.activations);
    };
    return choices(m_workspace) != choices(m_saved);
}

void Session::markSaved(Workspace saved)
{
    m_saved = std::move(saved);
}

void Session::undo()
{
    travel(m_past, m_future);
}

void Session::redo()
{
    travel(m_future, m_past);
}

void Session::travel(std::vector<Workspace>& from, std::vector<Workspace>& to)
{
    if (from.empty())
        return;
    // Runs that have appeared since are still there, and keep their colours.
    Workspace& restored = from.back();
    for (const auto& color : m_workspace.runColors) {
        if (std::ranges::count(restored.sources, color.first.source, &SourceSpec::name) > 0)
            restored.runColors.insert(color);
    }
    to.push_back(std::exchange(m_workspace, std::move(restored)));
    from.pop_back();
    m_lastChanged.clear();
    emit changed();
}

} // namespace tensorscope
