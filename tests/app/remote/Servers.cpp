#include "Servers.h"

#include "support/Programs.h"
#include "support/Reading.h"

#include <QJsonDocument>
#include <QProcessEnvironment>

#include <sys/socket.h>

namespace tensorscope::testing {

Servers::Servers(const QStringList& options)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0
        || !m_line.open(ends[0], QIODevice::ReadWrite | QIODevice::Unbuffered, QFile::AutoCloseHandle))
        qFatal("there is no socket for the test servers");
    m_process.emplace(QStringList{"/usr/bin/python3", "-B", fixture("../program/servers.py"), scratch.path()}
                          + options,
                      std::array{ends[1], ends[1], STDERR_FILENO});
    ::close(ends[1]);
    m_ports = readAnswer();
    qputenv("HOME", scratch.path().toUtf8());
    qputenv("TENSORSCOPE_SSH", "ssh -F '" + scratch.path(".ssh/config").toUtf8() + '\'');
    qputenv("no_proxy", "*");
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys().filter("AWS_"))
        qunsetenv(qPrintable(name));
    qputenv("AWS_ENDPOINT_URL", url({}, m_ports.contains("s3") ? "s3" : "http").toUtf8());
}

Servers::~Servers()
{
    ::shutdown(m_line.handle(), SHUT_WR);
    if (m_process && !succeeds(*m_process))
        qWarning("the test servers ended with an error");
}

QString Servers::url(const QString& path, const QString& server) const
{
    return QString("%1://127.0.0.1:%2/").arg(server == u"https" ? "https" : "http").arg(port(server)) + path;
}

QJsonObject Servers::tell(const QByteArray& word)
{
    m_line.write(word + '\n');
    return readAnswer();
}

std::int64_t Servers::bytesSentFor(const std::function<void()>& work)
{
    const std::int64_t before = tell("report")["down"].toInteger();
    work();
    return tell("report")["down"].toInteger() - before;
}

QJsonObject Servers::readAnswer()
{
    const QByteArray answer = m_line.readLine();
    if (answer.isEmpty())
        qFatal("the test servers have stopped");
    return QJsonDocument::fromJson(answer).object();
}

std::pair<QString, QString> remoteAndLocal(const QStringList& words, const QString& remote,
                                           const QString& local)
{
    const auto printed = [&](const QString& path) {
        const CommandResult result = command(QStringList(words).replaceInStrings("PATH", path));
        return (result.status == Failed ? "failed at " + originOf(meantPath(path)) : QString())
             + QString(result.out + result.err).replace(meantPath(path), local);
    };
    return {printed(remote), printed(local)};
}

void writeSparseModel(const QString& path)
{
    const QByteArray head = safetensorsFile(
        R"({"a.weight":{"dtype":"F32","shape":[50000,50000],"data_offsets":[0,10000000000]},)"
        R"("b.weight":{"dtype":"F32","shape":[50000,50000],"data_offsets":[10000000000,20000000000]}})");
    QFile::resize(writeFile(path, head), head.size() + 20'000'000'000);
}

} // namespace tensorscope::testing
