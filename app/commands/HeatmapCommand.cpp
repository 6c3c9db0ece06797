#include "app/commands/Commands.h"
#include "app/commands/TensorFigureCommand.h"
#include "model/run/RunState.h"

namespace tensorscope {
namespace {

class HeatmapCommand : public TensorFigureCommand {
public:
    Info info() const override
    {
        return {"heatmap", "PATH NAME", Text::tr("Draw a tensor"),
                "tensorscope heatmap model.pt conv1.weight -o filters.pdf"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            field("run", m_run, "R", Text::tr("The run, where several have that name")),
            field("step", m_step, "N", Text::tr("The step; the latest by default")),
        };
        return own + figureOptions() + console.rawOptions();
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        const Snapshot snapshot = console.openAt({arguments[0]}, m_step);
        write({snapshot, findTensor(snapshot, arguments[1], m_run, m_step, console.task())}, m_step, snapshot,
              console);
        return Done;
    }

private:
    QString m_run;
    std::optional<Step> m_step;
};

} // namespace

std::unique_ptr<Command> makeHeatmapCommand()
{
    return std::make_unique<HeatmapCommand>();
}

} // namespace tensorscope
