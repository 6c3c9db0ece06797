#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class CheckCommand : public Command {
public:
    Info info() const override { return {"check", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeCheckCommand()
{
    return std::make_unique<CheckCommand>();
}

} // namespace tensorscope
