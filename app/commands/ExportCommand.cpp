#include "app/commands/Commands.h"

namespace tensorscope {
namespace {

class ExportCommand : public Command {
public:
    Info info() const override { return {"export", "PATH", Text::tr("Not built yet"), {}}; }
    Fields options(Console&) override { return {}; }
    ExitCode run(const QStringList&, Console&) override { throw Error(Text::tr("not built yet")); }
};

} // namespace

std::unique_ptr<Command> makeExportCommand()
{
    return std::make_unique<ExportCommand>();
}

} // namespace tensorscope
