#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class DiffCommand : public Command {
public:
    Info info() const override { return {"diff", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeDiffCommand()
{
    return std::make_unique<DiffCommand>();
}

} // namespace tensorscope
