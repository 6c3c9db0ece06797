#include "app/commands/SheetPanels.h"

#include "app/commands/Commands.h"

#include <QBuffer>

namespace tensorscope {
namespace {

Error panelError(std::size_t index, const QString& cause)
{
    return Error(Text::tr("panel %1: %2").arg(panelMark(index), cause));
}

void requirePanelCommand(const QStringList& words, std::size_t index)
{
    static const QStringList sheetsOwn{"-o", "--output", "--size", "--dpi", "--font-size", "--json"};
    const std::unique_ptr<Command> command = commandNamed(words.value(0));
    if (!command)
        throw panelError(index, Text::tr("\"%1\" is no command").arg(words.value(0)));
    if (words.front() == u"render")
        throw panelError(index, Text::tr("for a render, write density PATH --draw render"));
    QBuffer unused;
    Console console(unused, unused);
    const Fields options = command->options(console);
    // Others would write files of their own.
    if (words.front() == u"export" || words.front() == u"sheet"
        || std::ranges::find(options, "x-label", &Field::name) == options.end())
        throw panelError(index, Text::tr("%1 does not draw one figure").arg(words.front()));
    for (const QString& word : words) {
        if (const QString flag = word.section('=', 0, 0); sheetsOwn.contains(flag))
            throw panelError(index,
                             Text::tr("%1 is no flag of a panel; the sheet's go before the --").arg(flag));
        if (word.section('=', 0, 0) == u"--panels")
            throw panelError(index, Text::tr("a panel cannot have --panels of its own"));
    }
}

/// A recipe may refer to its command's variables, so each command runs inside the one before.
void openNext(OpenPanels& opened, const std::vector<QStringList>& commands, const CommandRunner& run,
              const Task& task, const std::function<void(const OpenPanels&)>& use)
{
    const std::size_t index = opened.panels.size();
    if (index == commands.size())
        return use(opened);

    QBuffer out;
    QBuffer err;
    out.open(QIODevice::WriteOnly);
    err.open(QIODevice::WriteOnly);
    const auto complaints = [&](const QString& form) {
        const QString start = form.arg(QString());
        QStringList lines;
        for (const QString& line : QString::fromUtf8(err.data()).split('\n')) {
            if (line.startsWith(start))
                lines << line.sliced(start.size());
        }
        return lines;
    };

    std::exception_ptr failure;
    const auto take = [&](FigureRecipe recipe, const FigureOptions& labels, const Snapshot& read) {
        if (opened.panels.size() > index)
            return;
        if (!recipe.prepare)
            throw Error(Text::tr("it has data, but no picture"));
        recipe.prepare = [index, prepare = recipe.prepare](const FigureStyle& style, const Task& preparing) {
            Result<Painting> painting = attempt([&] { return prepare(style, preparing); });
            return painting ? *std::move(painting) : throw panelError(index, painting.error().message());
        };
        opened.panels.push_back({recipe, labels});
        std::ranges::copy(read.sources, std::back_inserter(opened.snapshot.sources));
        std::ranges::copy(read.inputs, std::back_inserter(opened.snapshot.inputs));
        opened.warnings << complaints(Text::tr("warning: %1"));
        // What goes wrong from here on is no fault of this panel's.
        try {
            openNext(opened, commands, run, task, use);
        } catch (...) {
            failure = std::current_exception();
        }
    };
    Console console(out, err);
    console.runAsPanel({opened.snapshot, take}, task);
    QStringList words = commands[index];
    words.insert(1, "--output=panel.pdf");
    run(words, console);

    if (failure)
        std::rethrow_exception(failure);
    task.throwIfStopped();
    if (opened.panels.size() == index)
        throw panelError(index, complaints(Text::tr("error: %1")).value(0, Text::tr("it draws no figure")));
}

} // namespace

void withPanels(const std::vector<QStringList>& commands, const Snapshot& open, const CommandRunner& run,
                const Task& task, const std::function<void(const OpenPanels&)>& use)
{
    requirePanelCount(commands.size());
    for (std::size_t index = 0; index < commands.size(); ++index)
        requirePanelCommand(commands[index], index);
    OpenPanels opened{.snapshot = open};
    openNext(opened, commands, run, task, use);
}

FigureRecipe sheetRecipe(const Snapshot& snapshot, const Workspace& workspace, const CommandRunner& run)
{
    const auto spec = workspace.spec<SheetSpec>();
    const std::vector<KeptPanel> kept = keptPanels(workspace);
    const Result<std::vector<QStringList>> commands = attempt([&] {
        std::vector<QStringList> all;
        all.reserve(kept.size());
        for (const KeptPanel& panel : kept)
            all.push_back(panel.words(workspace));
        return all;
    });
    FigureRecipe recipe{.name = sheetName,
                        .needsDisplay = std::ranges::any_of(kept, &KeptPanel::needsDisplay)};
    recipe.prepare = [=](const FigureStyle& style, const Task& task) {
        if (!commands)
            throw Error(commands.error());
        Painting painting;
        withPanels(*commands, snapshot, run, task, [&](const OpenPanels& opened) {
            painting = sheetPainting(opened.panels, spec, style, task);
        });
        return painting;
    };
    for (const QStringList& words : commands.value_or(std::vector<QStringList>())) {
        recipe.command << (recipe.command.isEmpty() ? QStringList("sheet") + flagsOf(spec) + QStringList("--")
                                                    : QStringList(panelSeparator))
                       << words;
    }
    return recipe;
}

} // namespace tensorscope
