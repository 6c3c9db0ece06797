#pragma once

#include "app/cli/Console.h"
#include "views/plot/Sheet.h"

// A sheet's panels are commands, so whatever a command can draw can be a panel.
namespace tensorscope {

using CommandRunner = decltype(Console::runOther);

/// Between the panels' commands, in a sheet's.
inline constexpr auto panelSeparator = "+";

struct OpenPanels {
    std::vector<SheetPanel> panels;
    /// All that they have read.
    Snapshot snapshot;
    QStringList warnings;
};

/// Runs each command as far as its recipe, and calls `use` while all of those are valid. Sources in `open`
/// are not read again. Errors name the panel.
void withPanels(const std::vector<QStringList>& commands, const Snapshot& open, const CommandRunner& run,
                const Task& task, const std::function<void(const OpenPanels&)>& use);

/// The sheet that the workspace keeps. It must have a panel.
FigureRecipe sheetRecipe(const Snapshot& snapshot, const Workspace& workspace, const CommandRunner& run);

} // namespace tensorscope
