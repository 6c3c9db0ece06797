#include "views/export/SheetSpec.h"

#include "model/spec/Workspace.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

QString panelKey(std::size_t index)
{
    return "panel:" + QString::number(index + 1);
}

/// Where a word's value begins: after the = of a flag.
qsizetype valueStart(const QString& word)
{
    return word.startsWith("--") ? word.indexOf('=') + 1 : 0;
}

} // namespace

template <>
QString Spelling<GridSize>::write(const GridSize& value)
{
    return QString("%1x%2").arg(value.rows).arg(value.columns);
}

template <>
GridSize Spelling<GridSize>::read(const QString& text)
{
    static const QRegularExpression pattern(QStringLiteral(R"(\A([1-9][0-9]?)[x×,]([1-9][0-9]?)\z)"));
    const QRegularExpressionMatch match = pattern.match(text.toLower().remove(' '));
    if (!match.hasMatch())
        throw Error(
            Text::tr("\"%1\" is no grid: write ROWSxCOLUMNS, such as 2x3, each from 1 to 99").arg(text));
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

Fields SheetSpec::fields()
{
    return {
        field("panels", grid, "ROWSxCOLUMNS", Text::tr("The grid of panels, which is filled row by row")),
        choice("share", sharing, {"x", "y", "both", "none"},
               Text::tr("The axes on which like charts get the same limits; x by default")),
        flag("no-marks", hidesMarks, Text::tr("Leave out the panels' (a), (b) marks")),
    };
}

KeptPanel KeptPanel::of(const FigureRecipe& recipe, const Workspace& workspace)
{
    KeptPanel panel{recipe.name, recipe.panelCommand.isEmpty() ? recipe.command : recipe.panelCommand,
                    recipe.needsDisplay};
    const FigureOptions own = figureOptionsOf(workspace, recipe.name);
    panel.labels = {.title = own.title, .edits = own.edits};
    panel.command.removeIf([](const QString& word) { return word.startsWith("--size="); });
    for (QString& word : panel.command) {
        const qsizetype start = valueStart(word);
        const auto source = std::ranges::find(workspace.sources, word.sliced(start), &SourceSpec::path);
        if (source != workspace.sources.end() && !source->path.isEmpty())
            word = word.first(start) + "{source:" + source->name + '}';
    }
    return panel;
}

QStringList KeptPanel::words(const Workspace& workspace) const
{
    constexpr QLatin1String opening("{source:");
    QStringList all = command;
    for (QString& word : all) {
        const qsizetype start = valueStart(word);
        if (!word.sliced(start).startsWith(opening) || !word.endsWith('}'))
            continue;
        const QString wanted = word.sliced(start + opening.size()).chopped(1);
        const auto source = std::ranges::find(workspace.sources, wanted, &SourceSpec::name);
        if (source == workspace.sources.end())
            throw Error(
                Text::tr("the panel \"%1\" needs the source \"%2\": open it again, or remove the panel")
                    .arg(name, wanted));
        word = word.first(start) + source->path;
    }
    return all + flagsOf(labels);
}

Fields KeptPanel::fields()
{
    const Fields own{field("name", name, {}, {}), field("command", command, {}, {}),
                     flag("3d", needsDisplay, {})};
    return own + labels.labelFields();
}

std::vector<KeptPanel> keptPanels(const Workspace& workspace)
{
    std::vector<KeptPanel> panels;
    while (workspace.specs.contains(panelKey(panels.size())))
        panels.push_back(specFrom<KeptPanel>(workspace.specs.at(panelKey(panels.size()))));
    return panels;
}

void setKeptPanels(Workspace& workspace, const std::vector<KeptPanel>& panels)
{
    std::erase_if(workspace.specs, [](const auto& spec) { return spec.first.startsWith("panel:"); });
    for (std::size_t index = 0; index < panels.size(); ++index)
        workspace.specs[panelKey(index)] = settingsOf(panels[index]);
    if (auto spec = workspace.spec<SheetSpec>();
        spec.grid && std::cmp_less(spec.grid->rows * spec.grid->columns, panels.size())) {
        spec.grid->rows = (int(panels.size()) + spec.grid->columns - 1) / spec.grid->columns;
        workspace.setSpec(spec);
    }
}

QString panelMark(std::size_t index)
{
    constexpr std::size_t letters = 26;
    QString mark;
    for (std::size_t rest = index + 1; rest > 0; rest = (rest - 1) / letters)
        mark.prepend(QChar(int('a' + (rest - 1) % letters)));
    return '(' + mark + ')';
}

} // namespace tensorscope
