#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class HeatmapCommand : public Command {
public:
    Info info() const override { return {"heatmap", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeHeatmapCommand()
{
    return std::make_unique<HeatmapCommand>();
}

} // namespace tensorscope
