#pragma once

#include "model/core/ChildProcess.h"
#include "support/Driver.h"
#include "support/Fixtures.h"

#include <QFile>

namespace tensorscope::testing {

/// tests/program/servers.py, with the environment set up for it. All its servers serve `home()`.
class Servers {
public:
    explicit Servers(const QStringList& options = {});
    ~Servers();

    QString home(const QString& relativePath = {}) const { return scratch.path("home/" + relativePath); }
    int port(const QString& server) const { return m_ports[server].toInt(); }
    /// `http://127.0.0.1:PORT/path`
    QString url(const QString& path, const QString& server = "http") const;
    /// `open`, `cut`, `frozen`, `upload` or `report`. Gives `down` (bytes), `connections` and `requests`.
    QJsonObject tell(const QByteArray& word);
    /// What the servers send while `work` is done.
    std::int64_t bytesSentFor(const std::function<void()>& work);

    Scratch scratch;

private:
    QJsonObject readAnswer();

    /// A socket to its input and output.
    QFile m_line;
    std::optional<ChildProcess> m_process;
    QJsonObject m_ports;
};

/// What `words` print for a remote path and for the same one here, where `PATH` stands for it. The remote
/// prefix is replaced with the local one, so the two should be equal.
std::pair<QString, QString> remoteAndLocal(const QStringList& words, const QString& remote,
                                           const QString& local);

/// A safetensors file of two huge tensors, nearly all of which is a hole.
void writeSparseModel(const QString& path);

} // namespace tensorscope::testing
