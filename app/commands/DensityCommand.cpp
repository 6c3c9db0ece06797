#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class DensityCommand : public Command {
public:
    Info info() const override { return {"density", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeDensityCommand()
{
    return std::make_unique<DensityCommand>();
}

} // namespace tensorscope
