#pragma once

#include "app/cli/Command.h"

namespace tensorscope {

/// In the order of the help.
std::vector<std::unique_ptr<Command>> allCommands();
/// Null if there is none.
std::unique_ptr<Command> commandNamed(const QString& name);

std::unique_ptr<Command> makeListCommand();
std::unique_ptr<Command> makeScalarsCommand();
std::unique_ptr<Command> makeDumpCommand();
std::unique_ptr<Command> makeLayersCommand();
std::unique_ptr<Command> makeGraphCommand();
std::unique_ptr<Command> makeActivationsCommand();
std::unique_ptr<Command> makeDensityCommand();
std::unique_ptr<Command> makeRenderCommand();
std::unique_ptr<Command> makeDiffCommand();
std::unique_ptr<Command> makeDriftCommand();
std::unique_ptr<Command> makeCheckCommand();
std::unique_ptr<Command> makePlotCommand();
std::unique_ptr<Command> makeHeatmapCommand();
std::unique_ptr<Command> makeSpectrumCommand();
std::unique_ptr<Command> makeProjectCommand();
std::unique_ptr<Command> makeMeshCommand();
std::unique_ptr<Command> makeSheetCommand();
std::unique_ptr<Command> makeExportCommand();
std::unique_ptr<Command> makeCaptureModuleCommand();

} // namespace tensorscope
