#include "app/commands/Commands.h"

namespace tensorscope {

std::vector<std::unique_ptr<Command>> allCommands()
{
    static constexpr std::array makers{
        makeListCommand,    makeScalarsCommand,     makeDumpCommand,          makeLayersCommand,
        makeGraphCommand,   makeActivationsCommand, makeDensityCommand,       makeRenderCommand,
        makeDiffCommand,    makeDriftCommand,       makeCheckCommand,         makePlotCommand,
        makeHeatmapCommand, makeSpectrumCommand,    makeProjectCommand,       makeMeshCommand,
        makeSheetCommand,   makeExportCommand,      makeCaptureModuleCommand,
    };
    std::vector<std::unique_ptr<Command>> commands;
    commands.reserve(makers.size());
    for (const auto make : makers)
        commands.push_back(make());
    return commands;
}

std::unique_ptr<Command> commandNamed(const QString& name)
{
    for (std::unique_ptr<Command>& command : allCommands()) {
        if (command->info().name == name)
            return std::move(command);
    }
    return nullptr;
}

} // namespace tensorscope
