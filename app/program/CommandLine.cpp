#include "app/program/CommandLine.h"

#include "app/commands/Commands.h"
#include "app/program/Help.h"
#include "model/core/JobScope.h"
#include "readers/containers/remote/Access.h"

#include <QCommandLineParser>

namespace tensorscope {
namespace {

void requireArgumentCount(const Command::Info& info, const QStringList& arguments)
{
    const qsizetype wanted = info.arguments.split(' ', Qt::SkipEmptyParts).size();
    if (arguments.size() == wanted || (arguments.size() > wanted && info.arguments.contains("...")))
        return;
    const QString cause = Text::tr("usage: tensorscope %1 %2 [OPTIONS]; see tensorscope %1 --help");
    throw Error(cause.arg(info.name, info.arguments));
}

void noteGivenFlags(const QCommandLineParser& parser, const Fields& fields, Console& console)
{
    QStringList given;
    for (const Field& option : fields) {
        if (!option.isFlag || !parser.isSet(option.name))
            continue;
        given << option.name;
        QStringList values = option.arity == Field::Arity::One ? parser.values(option.name) : QStringList();
        values.removeDuplicates();
        if (values.size() > 1)
            console.warn(Text::tr("--%1 takes one value, and the last counts: %2")
                             .arg(option.name, option.get().value(0)));
        else if (values == QStringList(QString()))
            console.warn(Text::tr("--%1 is empty, and has no bearing").arg(option.name));
    }
    console.setGivenFlags(given);
}

/// `NAME=PATH` and `--flag=PATH` too.
QString admitWord(const QString& word)
{
    const qsizetype equals = word.indexOf('=');
    if (equals < 0 || word.first(equals).contains(':') || word.first(equals).contains('/'))
        return remote::admit(word);
    return word.first(equals + 1) + remote::admit(word.sliced(equals + 1));
}

/// Every command that takes a figure's size and title has this rule.
void requireFigureForItsFlags(const Command& command, const Fields& options, Console& console)
{
    const auto output = std::ranges::find(options, "output", &Field::name);
    if (output != options.end() && namesOf(options).contains("dpi")
        && command.needs() == Command::Needs::Nothing)
        console.requireFigureFor(namesOf(FigureOptions().fields()), output->get().value(0));
}

} // namespace

QStringList parseFlags(const QStringList& words, const Fields& fields, Console* console)
{
    QCommandLineParser parser;
    QStringList known;
    for (const Field& option : fields) {
        if (!option.isFlag)
            continue;
        const QStringList names =
            option.name == "output" ? QStringList{"o", "output"} : QStringList{option.name};
        parser.addOption({names, {}, option.arity == Field::Arity::Flag ? QString() : "value"});
        known << "--" + option.name;
    }
    if (!parser.parse(QStringList{"tensorscope"} + words)) {
        if (!parser.unknownOptionNames().isEmpty())
            throw unknownName(Text::tr("option"), "--" + parser.unknownOptionNames().front(), known);
        throw Error(parser.errorText());
    }

    // A panel's words may come from a workspace, and not from the user.
    const auto admitted = [&](QStringList typed) {
        if (console && !console->isPanel())
            std::ranges::transform(typed, typed.begin(), admitWord);
        return typed;
    };
    Settings settings;
    for (const Field& option : fields) {
        if (!option.isFlag || !parser.isSet(option.name))
            continue;
        if (option.arity == Field::Arity::Many)
            settings[option.name] = parser.values(option.name);
        else
            settings[option.name] =
                QStringList{option.arity == Field::Arity::One ? parser.value(option.name) : QString()};
        if (option.name != u"output"
            && (option.valueName == u"FILE" || option.valueName == u"PATH" || option.name == u"feed"))
            settings[option.name] = admitted(settings[option.name]);
    }
    applySettings(settings, fields);
    if (console)
        noteGivenFlags(parser, fields, *console);
    return admitted(parser.positionalArguments());
}

bool asksForHelp(const QStringList& words)
{
    const QStringList flags = words.mid(0, words.indexOf("--"));
    return flags.contains("--help") || flags.contains("-h");
}

ExitCode runCommand(const QStringList& words, Console& console,
                    const std::function<void(Command::Needs)>& prepare)
{
    try {
        const std::unique_ptr<Command> command = commandNamed(words.front());
        const Fields options = command->options(console);
        if (asksForHelp(words)) {
            console.print(commandHelp(command->info(), options));
            return Done;
        }
        const QStringList arguments = parseFlags(words.mid(1), options, &console);
        requireArgumentCount(command->info(), arguments);
        requireFigureForItsFlags(*command, options, console);
        if (prepare)
            prepare(command->needs());
        console.runOther = [](const QStringList& others, Console& inner) {
            return runCommand(others, inner);
        };
        const JobScope job;
        return command->run(arguments, console);
    } catch (...) {
        console.fail(currentError().message());
        return Failed;
    }
}

} // namespace tensorscope
