#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class ActivationsCommand : public Command {
public:
    Info info() const override { return {"activations", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeActivationsCommand()
{
    return std::make_unique<ActivationsCommand>();
}

} // namespace tensorscope
