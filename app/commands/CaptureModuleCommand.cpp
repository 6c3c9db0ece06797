#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class CaptureModuleCommand : public Command {
public:
    Info info() const override { return {"capturemodule", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeCaptureModuleCommand()
{
    return std::make_unique<CaptureModuleCommand>();
}

} // namespace tensorscope
