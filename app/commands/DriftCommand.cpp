#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class DriftCommand : public Command {
public:
    Info info() const override { return {"drift", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeDriftCommand()
{
    return std::make_unique<DriftCommand>();
}

} // namespace tensorscope
