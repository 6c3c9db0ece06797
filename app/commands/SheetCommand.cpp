#include "app/commands/Commands.h"
#include "app/commands/SheetPanels.h"

namespace tensorscope {
namespace {

class SheetCommand : public Command {
public:
    Info info() const override
    {
        return {
            "sheet", "COMMAND...",
            Text::tr(
                "Put the figures of other commands, given after -- and with + between them, on one sheet"),
            "tensorscope sheet --size 180x70mm -o figure1.pdf -- plot logs --tag loss + heatmap logs "
            "fc.weight"};
    }

    Fields options(Console&) override
    {
        const Fields output{outputField(m_output, "FIGURE", Text::tr("A .png, .svg or .pdf"))};
        return output + m_spec.fields() + m_figure.fields();
    }

    /// A panel may be the 3D scene.
    Needs needs() const override { return Needs::Display; }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (needsFor(m_output) != Needs::Painter)
            throw Error(Text::tr("say where the figure goes before the --, as in -o sheet.pdf"));
        std::vector<QStringList> commands(1);
        for (const QString& word : arguments) {
            if (word == panelSeparator)
                commands.emplace_back();
            else if (word != u"tensorscope" || !commands.back().isEmpty())
                commands.back() << word;
        }
        withPanels(commands, {}, console.runOther, console.task(), [&](const OpenPanels& opened) {
            for (const QString& warning : opened.warnings)
                console.warn(warning);
            const auto prepare = [&](const FigureStyle& style, const Task& task) {
                return sheetPainting(opened.panels, m_spec, style, task);
            };
            console.write({.name = sheetName, .prepare = prepare}, m_figure, m_output, opened.snapshot);
        });
        return Done;
    }

private:
    QString m_output;
    SheetSpec m_spec;
    FigureOptions m_figure;
};

} // namespace

std::unique_ptr<Command> makeSheetCommand()
{
    return std::make_unique<SheetCommand>();
}

} // namespace tensorscope
