#include "app/commands/Commands.h"
#include "views/export/Writing.h"

#include <QResource>

namespace tensorscope {
namespace {

class CaptureModuleCommand : public Command {
public:
    Info info() const override
    {
        return {"capture-module",
                {},
                Text::tr("Print the Python module that saves tensors during training"),
                "tensorscope capture-module > tensorscope_capture.py"};
    }

    Fields options(Console&) override { return {}; }

    ExitCode run(const QStringList&, Console& console) override
    {
        writeBytes(console.out(), QResource(":/python/tensorscope_capture.py").uncompressedData());
        return Done;
    }
};

} // namespace

std::unique_ptr<Command> makeCaptureModuleCommand()
{
    return std::make_unique<CaptureModuleCommand>();
}

} // namespace tensorscope
