#include "Servers.h"
#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/Remotes.h"
#include "readers/containers/remote/http/AwsSettings.h"
#include "readers/containers/remote/http/AwsSignature.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QJsonDocument>

#include <random>

namespace tensorscope::testing {

class WebTest : public QObject {
    Q_OBJECT

    Servers m_servers;
    const QString m_model = m_servers.scratch.copy(fixture("hot-block/run/checkpoint-100/model.safetensors"),
                                                   "home/a model.safetensors");

    /// The headers of all requests that one server has had.
    QString headersAt(const QString& server)
    {
        QString all;
        for (const QJsonValue request : m_servers.tell("report")["requests"].toArray())
            all += request["server"] == server ? request["headers"].toString() : QString();
        return all;
    }

private slots:
    void aFileIsAsHere_data()
    {
        QTest::addColumn<int>("unused");
        for (const char* manner : {"plain", "whole", "stingy", "busy", "moved"})
            QTest::newRow(manner) << 0;
    }

    void aFileIsAsHere()
    {
        const QString url = m_servers.url(QTest::currentDataTag() + QString("/a model.safetensors"));
        const auto [there, here] = remoteAndLocal({"ls", "PATH", "--stats"}, url, m_model);
        QCOMPARE(there, here);
    }

    void anyRangeIsTheFilesOwnBytes()
    {
        std::mt19937 random(1);
        QByteArray content(700'001, Qt::Uninitialized);
        std::ranges::generate(content, [&] { return char(random()); });
        writeFile(m_servers.home("noise"), content);
        const ByteRange bytes = locationOf(remote::admit(m_servers.url("plain/noise"))).bytes();
        for (int trial = 0; trial < 200; ++trial) {
            const auto offset = qsizetype(random() % content.size());
            const auto count = std::min(content.size() - offset, qsizetype(random() % (2 << trial % 16)));
            QCOMPARE(bytes.slice(offset, count).readAll(count), content.mid(offset, count));
        }
        QCOMPARE(bytes.readAll(content.size()), content);
        QCOMPARE(m_servers.bytesSentFor([&] { bytes.readAll(content.size()); }), 0);
    }

    void aServerThatIgnoresRangesIsNoticed()
    {
        writeSparseModel(m_servers.home("huge.safetensors"));
        VERIFY_CONTAINS(command({"layers", m_servers.url("plain/huge.safetensors")}).out,
                        "5,000,000,000 parameters");
        VERIFY_CONTAINS(command({"layers", m_servers.url("whole/huge.safetensors")}).err,
                        "the server ignores ranges");
        writeFile(m_servers.home("zeros"), QByteArray(1 << 20, 0));
        const ByteRange shifted = locationOf(remote::admit(m_servers.url("shifted/zeros"))).bytes();
        VERIFY_CONTAINS(errorOf([&] { shifted.slice(500'000, 1).readAll(1); }),
                        "another range than was asked for");
    }

    void certificatesAreChecked()
    {
        const QString url = m_servers.url("plain/a%20model.safetensors", "https");
        VERIFY_CONTAINS(command({"ls", url}).err, "certificate cannot be verified");
        qputenv("CURL_CA_BUNDLE", m_servers.scratch.path("certificate.pem").toUtf8());
        QCOMPARE(command({"ls", url}).status, Done);
        VERIFY_CONTAINS(command({"ls", m_servers.url("moved/a model.safetensors", "https")}).err,
                        "not https");
    }

    void aSignedQueryIsSentButNeverShown()
    {
        const QString query = "?Signature=a%2Fsecret&Expires=9";
        writeFile(m_servers.home("good.npy"), smallNpy());
        writeFile(m_servers.home("bad.npy"), smallNpy().chopped(1));
        VERIFY_CONTAINS(command({"ls", m_servers.url("signed/good.npy")}).err, "403");
        const CommandResult good = command({"ls", m_servers.url("signed/good.npy") + query, "--json"});
        QCOMPARE(good.status, Done);
        QCOMPARE(good.err, "");
        const CommandResult bad = command({"dump", m_servers.url("signed/bad.npy") + query, "bad"});
        VERIFY_CONTAINS(bad.err, "signed/bad.npy");
        const CommandResult twice = command({"graph", m_model, "--against=" + m_servers.url("x?secret"),
                                             "--against=" + m_servers.url("y?secret")});
        QVERIFY(!QString(good.out + bad.err + twice.err).contains("secret"));
    }

    void aRequestIsSignedAsInAmazonsExample()
    {
        const remote::AwsKeys keys{"KEYID", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", {}, "us-east-1"};
        const QByteArrayList headers =
            remote::signedHeaders({"https://examplebucket.s3.amazonaws.com/?prefix=J&max-keys=2"}, keys,
                                  QDateTime::fromString("2013-05-24T00:00:00Z", Qt::ISODate));
        QCOMPARE(headers.last().right(64),
                 "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
    }

    void anotherServicesEndpointIsNotTakenForS3s()
    {
        const QByteArray endpoint = qgetenv("AWS_ENDPOINT_URL");
        qunsetenv("AWS_ENDPOINT_URL");
        const QString config = m_servers.scratch.write(
            ".aws/config",
            "[default]\nservices = lab\n[services lab]\ns3 =\n  endpoint_url = http://127.0.0.1:2\n"
            "dynamodb =\n  endpoint_url = http://127.0.0.1:3\n");
        const QString found = remote::AwsSettings::current().endpoint;
        QFile::remove(config);
        qputenv("AWS_ENDPOINT_URL", endpoint);
        QCOMPARE(found, "http://127.0.0.1:2");
    }

    void credentialsStayWithTheirServer()
    {
        m_servers.scratch.write(".netrc", "default login me password hunter2\n");
        qputenv("AWS_ACCESS_KEY_ID", "KEYID");
        qputenv("AWS_SECRET_ACCESS_KEY", "hunter2");
        qputenv("AWS_SESSION_TOKEN", "TOKEN");
        writeFile(m_servers.home("guarded.npy"), smallNpy());
        QCOMPARE(command({"ls", m_servers.url("moved/guarded.npy")}).status, Done);
        QCOMPARE(command({"ls", "s3://moved/guarded.npy"}).err, "");
        VERIFY_CONTAINS(headersAt("http"), "Authorization: Basic");
        VERIFY_CONTAINS(headersAt("http"), "Credential=KEYID/");
        VERIFY_CONTAINS(headersAt("http"), "x-amz-security-token: TOKEN");
        VERIFY_CONTAINS(headersAt("other"), "Range");
        QVERIFY(!headersAt("other").contains("Authorization") && !headersAt("other").contains("TOKEN"));
    }

    void aPathInAFileStartsNoConnection()
    {
        const Scratch scratch;
        const QString elsewhere = m_servers.url("plain/a model.safetensors", "other");
        const QJsonObject index{{"weight_map", QJsonObject{{"w", elsewhere}}}};
        const QString local = scratch.write("model.safetensors.index.json", QJsonDocument(index).toJson());
        const QJsonValue before = m_servers.tell("report")["connections"];
        command({"ls", local, "--stats"});
        VERIFY_CONTAINS(errorOf([&] { locationOf(elsewhere).bytes(); }), "that you have not opened yourself");
        QVERIFY(!locationOf(remote::admit(m_servers.url("plain/x"))).withPath(elsewhere).isFile());
        QCOMPARE(m_servers.tell("report")["connections"], before);
    }
};

TENSORSCOPE_SUITE(WebTest);

} // namespace tensorscope::testing

#include "WebTest.moc"
