#include "readers/containers/remote/sftp/SshCommand.h"

#include "model/core/Limits.h"
#include "readers/containers/io/Location.h"

#include <QProcess>
#include <QRegularExpression>
#include <QScopeGuard>

#include <glob.h>
#include <wordexp.h>

#include <span>

namespace tensorscope::remote {
namespace {

const QString hostPattern = R"([\w][\w.+-]*)";

QStringList sshProgram()
{
    const QByteArray command = qgetenv("TENSORSCOPE_SSH").trimmed();
    if (command.isEmpty())
        return {"ssh"};
    wordexp_t split{};
    const auto release = qScopeGuard([&] { ::wordfree(&split); });
    if (::wordexp(command.constData(), &split, WRDE_NOCMD) != 0 || split.we_wordc == 0)
        throw Error(Text::tr("TENSORSCOPE_SSH must be a program and its arguments"));
    QStringList words;
    for (const char* word : std::span(split.we_wordv, split.we_wordc))
        words << pathFromSystem(word);
    return words;
}

QStringList filesMatching(const QString& pattern)
{
    glob_t found{};
    const auto release = qScopeGuard([&] { ::globfree(&found); });
    ::glob(pathToSystem(pattern).constData(), GLOB_TILDE, nullptr, &found);
    QStringList paths;
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
        paths << pathFromSystem(path);
    return paths;
}

} // namespace

QStringList sshCommand(const QString& origin)
{
    static const QRegularExpression parts(R"(\Assh://(?:(\w[\w.+@-]*)@)?(?:()" + hostPattern
                                          + R"()|\[([\da-fA-F:.]+(?:%\w+)?)\])(?::(\d{1,5}))?\z)");
    const QRegularExpressionMatch match = parts.match(origin);
    if (!match.hasMatch())
        throw Error(
            Text::tr("it names no host: write [user@]host:path or ssh://[user@]host[:port]/path, with "
                     "only letters, digits, dots and dashes in the names, and no dash first"));
    // As scp does, so that a host's settings for a login neither run nor forward anything.
    QStringList words = sshProgram() + QStringList{"-oForwardX11=no",           "-oForwardAgent=no",
                                                   "-oClearAllForwardings=yes", "-oPermitLocalCommand=no",
                                                   "-oRemoteCommand=none",      "-oRequestTTY=no"};
    if (match.hasCaptured(1))
        words << "-l" << match.captured(1);
    if (match.hasCaptured(4))
        words << "-p" << match.captured(4);
    return words + QStringList{"-s", "--", match.captured(2) + match.captured(3), "sftp"};
}

QStringList configuredHosts(const QString& configPath)
{
    constexpr qsizetype mostFiles = 256;
    static const QRegularExpression setting(R"(^[ \t]*(host|include)[ \t=]+([^#\r\n]*))",
                                            QRegularExpression::CaseInsensitiveOption
                                                | QRegularExpression::MultilineOption);
    static const QRegularExpression plainHost(QRegularExpression::anchoredPattern(hostPattern));
    QStringList hosts;
    QStringList files{configPath};
    for (qsizetype index = 0; index < std::min(files.size(), mostFiles); ++index) {
        const QString text = QString::fromUtf8(
            attempt([&] { return Location(files[index]).bytes().readAll(limits::mebibyte); }).value_or(""));
        for (const QRegularExpressionMatch& match : setting.globalMatch(text)) {
            const QStringList values = QProcess::splitCommand(match.captured(2));
            if (match.captured(1).toLower() == u"host") {
                hosts += values.filter(plainHost);
                continue;
            }
            for (const QString& value : values) {
                const bool isRelative = !value.startsWith('/') && !value.startsWith('~');
                files += filesMatching(isRelative ? childPath(folderOf(configPath), value) : value);
            }
        }
        files.removeDuplicates();
    }
    hosts.removeDuplicates();
    return hosts;
}

} // namespace tensorscope::remote
