#include "app/program/Help.h"

#include "app/commands/Commands.h"
#include "readers/Registry.h"

namespace tensorscope {
namespace {

constexpr qsizetype helpWidth = 100;
constexpr qsizetype helpIndent = 30;

QString wrapped(const QString& text, qsizetype indent)
{
    QString result;
    qsizetype column = indent;
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
        if (column > indent && column + word.size() >= helpWidth) {
            result += '\n' + QString(indent, ' ');
            column = indent;
        } else if (column > indent) {
            result += ' ';
            ++column;
        }
        result += word;
        column += word.size();
    }
    return result;
}

QString helpEntry(const QString& term, const QString& description)
{
    const QString head = "  " + term;
    const QString gap = head.size() + 2 > helpIndent ? '\n' + QString(helpIndent, ' ')
                                                     : QString(helpIndent - head.size(), ' ');
    return head + gap + wrapped(description, helpIndent) + '\n';
}

QString optionsHelp(const Fields& options)
{
    QString text = Text::tr("Options:") + '\n';
    for (const Field& option : options) {
        if (option.isFlag)
            text += helpEntry(flagSynopsis(option), option.help);
    }
    return text + helpEntry("-h, --help", Text::tr("Show this help"));
}

} // namespace

QString flagSynopsis(const Field& option)
{
    const QString names = option.name == "output" ? "-o, --output" : "--" + option.name;
    return option.arity == Field::Arity::Flag ? names : names + ' ' + option.valueName;
}

QString commandHelp(const Command::Info& info, const Fields& options)
{
    return Text::tr("Usage: tensorscope %1 %2 [OPTIONS]").arg(info.name, info.arguments) + "\n\n"
         + wrapped(info.summary + '.', 0) + "\n\n" + optionsHelp(options) + '\n' + Text::tr("Example:")
         + "\n  " + info.example;
}

QString programHelp(const Fields& windowOptions)
{
    QString text = Text::tr(
        "Usage: tensorscope [PATH...] [OPTIONS]    open the window on files, folders or a workspace\n"
        "       tensorscope COMMAND ...            see tensorscope COMMAND --help\n\n"
        "Shows what happened inside a training run.\n\nCommands:\n");
    for (const std::unique_ptr<Command>& command : allCommands()) {
        const Command::Info info = command->info();
        text += helpEntry(info.name + ' ' + info.arguments, info.summary);
    }

    QStringList names;
    for (const Format& format : listedFormats())
        names << format.name;
    names.removeDuplicates();
    return text + '\n' + optionsHelp(windowOptions) + '\n' + Text::tr("It opens:") + "\n  "
         + wrapped(names.join(", "), 2) + "\n\n"
         + Text::tr("Exit status: 0 done; 1 diff found a difference, or check an error; 2 could not do it.");
}

} // namespace tensorscope
