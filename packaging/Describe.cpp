// Writes the manual page and the bash completion from the commands' own descriptions:
//     describe MANUAL COMPLETION
#include "app/commands/Commands.h"
#include "app/files/OutputFile.h"
#include "app/program/Help.h"
#include "app/window/Launch.h"
#include "views/export/Writing.h"

#include <QBuffer>

namespace tensorscope {
namespace {

QString roffText(QString text)
{
    return "\\&" + text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
}

QString roffOptions(const Fields& options)
{
    QString text;
    for (const Field& option : options) {
        if (option.isFlag)
            text += ".TP\n\\fB" + roffText(flagSynopsis(option)).replace('|', "|\\:") + "\\fR\n"
                  + roffText(option.help) + '\n';
    }
    return text;
}

QString manualPage(Console& console)
{
    LaunchOptions window;
    QString text = R"(.TH TENSORSCOPE 1 "" "Tensorscope" "User Commands"
.ad l
.SH NAME
tensorscope \- see what happened inside a training run
.SH SYNOPSIS
\fBtensorscope\fR [\fIPATH\fR...] [\fIOPTIONS\fR]
.br
\fBtensorscope\fR \fICOMMAND\fR \fIARGUMENTS\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
Without a command, opens a window on log folders, checkpoints, dumped tensors or a workspace.
The commands need no display. The manual is in \fI/usr/share/doc/tensorscope\fR.
.SH OPTIONS
)" + roffOptions(window.fields())
                 + ".SH COMMANDS\n";
    for (const std::unique_ptr<Command>& command : allCommands()) {
        const Command::Info info = command->info();
        text += ".SS " + roffText(info.name + ' ' + info.arguments) + '\n' + roffText(info.summary)
              + ", as in:\n.IP\n" + roffText(info.example) + '\n' + roffOptions(command->options(console));
    }
    return text
         + ".SH EXIT STATUS\n0 when done; 1 if diff found a difference, or check an error; 2 if it could not "
           "be done.\n";
}

/// Cases for `$command:$previous`: an option's choices, and else the command's options.
std::pair<QString, QString> completionCases(const QString& pattern, const Fields& options)
{
    QString choices;
    QStringList flags{"--help"};
    for (const Field& option : options) {
        if (!option.isFlag)
            continue;
        flags << "--" + option.name;
        if (option.valueName.contains('|'))
            choices += QString("    %1:--%2) choices='%3' ;;\n")
                           .arg(pattern, option.name, QString(option.valueName).replace('|', ' '));
    }
    return {choices, QString("    %1) flags='%2' ;;\n").arg(pattern, flags.join(' '))};
}

QString bashCompletion(Console& console)
{
    QStringList names;
    QString choiceCases;
    QString flagCases;
    const auto add = [&](const QString& pattern, const Fields& options) {
        const auto [choices, flags] = completionCases(pattern, options);
        choiceCases += choices;
        flagCases += flags;
    };
    for (const std::unique_ptr<Command>& command : allCommands()) {
        names << command->info().name;
        add(names.back(), command->options(console));
    }
    LaunchOptions window;
    add("*", window.fields());

    return QString(R"sh(# bash completion for tensorscope
_tensorscope() {
    local current=${COMP_WORDS[COMP_CWORD]} choices= flags=
    case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD-1]} in
%1    esac
    case ${COMP_WORDS[1]} in
%2    esac
    if [[ -n $choices ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
    elif [[ $current == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$current")
    elif ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W '%3' -- "$current"; compgen -f -- "$current")
    fi
}
complete -o default -o filenames -F _tensorscope tensorscope
)sh")
        .arg(choiceCases, flagCases, names.join(' '));
}

void describe(const QString& manualPath, const QString& completionPath)
{
    QBuffer unused;
    Console console(unused, unused);
    writeOutput(manualPath, {}, [&](QIODevice& file) { writeBytes(file, manualPage(console).toUtf8()); });
    writeOutput(completionPath, {},
                [&](QIODevice& file) { writeBytes(file, bashCompletion(console).toUtf8()); });
}

} // namespace
} // namespace tensorscope

int main(int argc, char** argv)
{
    if (argc != 3)
        return 2;
    const auto outcome = tensorscope::attempt([&] { tensorscope::describe(argv[1], argv[2]); });
    if (!outcome)
        std::fprintf(stderr, "%s\n", outcome.error().what());
    return outcome ? 0 : 1;
}
