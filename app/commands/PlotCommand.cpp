#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class PlotCommand : public Command {
public:
    Info info() const override { return {"plot", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makePlotCommand()
{
    return std::make_unique<PlotCommand>();
}

} // namespace tensorscope
