#include "Servers.h"
#include "readers/containers/remote/Access.h"
#include "readers/containers/remote/http/AwsSettings.h"
#include "readers/containers/remote/http/S3Listing.h"
#include "support/Reading.h"
#include "support/Suite.h"

#include <QStandardPaths>

namespace tensorscope::testing {

/// `./dev s3` installs the server that most of these need.
class S3Test : public QObject {
    Q_OBJECT

    const QString m_weed = QStandardPaths::findExecutable("weed");
    Servers m_servers{m_weed.isEmpty() ? QStringList() : QStringList{"--weed", m_weed}};

    void writeKeys(const QByteArray& secret) const
    {
        m_servers.scratch.write(
            ".aws/credentials",
            "[default]\naws_access_key_id = TESTACCESSKEY\naws_secret_access_key = " + secret + '\n');
    }

private slots:
    void init()
    {
        if (m_weed.isEmpty() && QByteArray(QTest::currentTestFunction()).endsWith("OnAServer"))
            QSKIP("SeaweedFS's weed is not on the PATH");
        writeKeys("test-secret-key");
    }

    void foldersAreAsHereOnAServer()
    {
        const QString demo = m_servers.scratch.copy(demoPath(), "home/lr=1e-3 & é+x/demo");
        for (int step = 0; step < 1100; ++step)
            writeFile(m_servers.home(QString("long/model_%1.safetensors").arg(step)), smallModel());
        m_servers.tell("upload");
        const QStringList list{"ls", "PATH", "--stats", "--json"};
        const auto [there, here] = remoteAndLocal(list, "s3://runs/lr=1e-3 & é+x/demo/", demo);
        QCOMPARE(there, here);
        const auto [paged, whole] = remoteAndLocal(list, "s3://runs/long", m_servers.home("long"));
        QCOMPARE(paged, whole);
        QCOMPARE(command({"ls", "s3://runs/long/model_7.safetensors"}).status, Done);
        VERIFY_CONTAINS(command({"ls", "s3://runs/missing"}).err, "no such file or folder");
    }

    void aRunIsFollowedOnAServer()
    {
        writeFile(m_servers.home("live/metrics.csv"), "step,loss\n1,4\n");
        m_servers.tell("upload");
        SourceReader reader(sourceSpecFor(remote::admit("s3://runs/live")));
        QCOMPARE(curvesOf(*reader.refresh({})->runs.at(0)), "loss 1:4");
        appendToFile(m_servers.home("live/metrics.csv"), "2,3\n");
        writeFile(m_servers.home("live/model_2.safetensors"), smallModel());
        m_servers.tell("upload");
        const SourcePointer later = reader.refresh({});
        QCOMPARE(curvesOf(*later->runs.at(0)), "loss 1:4 2:3");
        QCOMPARE(outlineOf(*later), ".(model@2)");
        QCOMPARE(reader.refresh({}), later);
    }

    void wrongKeysAreNamedButNotShownOnAServer()
    {
        writeKeys("hunter2");
        const CommandResult refused = command({"ls", "s3://runs/elsewhere"});
        VERIFY_CONTAINS(refused.err, "403 (SignatureDoesNotMatch)");
        QVERIFY(!refused.err.contains("hunter2") && !refused.err.contains("TESTACCESSKEY"));
    }

    void settingsComeFromVariablesAndThenTheProfile()
    {
        m_servers.scratch.write(".aws/config",
                                "# a note\r\n[profile lab]\r\nregion = eu-west-1\r\naws_access_key_id=A\r\n"
                                "aws_secret_access_key = b/c+d==\r\n[profile sso]\r\nsso_session = x\r\n");
        const auto restore = qScopeGuard([] { qunsetenv("AWS_PROFILE"); });
        qputenv("AWS_PROFILE", "lab");
        QCOMPARE(remote::AwsSettings::current().keys->secret, "b/c+d==");
        QCOMPARE(remote::AwsSettings::current().region, "eu-west-1");
        qputenv("AWS_REGION", "us-west-2");
        QCOMPARE(remote::AwsSettings::current().keys->region, "us-west-2");
        qputenv("AWS_PROFILE", "sso");
        VERIFY_CONTAINS(errorOf(remote::AwsSettings::current), "export-credentials");
        qputenv("AWS_PROFILE", "labb");
        VERIFY_CONTAINS(errorOf(remote::AwsSettings::current), "no profile \"labb\"");
    }

    void aKeyThatIsNoPathIsReported()
    {
        remote::Listing listing;
        const remote::S3Page page =
            remote::addS3Page("<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</"
                              "NextContinuationToken>"
                              "<Contents><Key>a/</Key><Size>0</Size></Contents><Contents><Key>a/b</"
                              "Key><Size>0</Size></Contents>"
                              "<Contents><Key>a/c&amp;d</Key><Size>5</Size></"
                              "Contents><CommonPrefixes><Prefix>a/b/</Prefix></CommonPrefixes>"
                              "<CommonPrefixes><Prefix>a/../</Prefix></CommonPrefixes></ListBucketResult>",
                              "a/", listing);
        QCOMPARE(page.nextToken, "t");
        QCOMPARE(listing.items.keys(), (QStringList{"b", "c&d"}));
        QCOMPARE(listing.items["b"].kind, FolderEntry::Kind::Folder);
        QCOMPARE(listing.items["c&d"].stamp->size, 5);
        VERIFY_CONTAINS(listing.problem->message(), "\"a/../\" is no path");
    }
};

TENSORSCOPE_SUITE(S3Test);

} // namespace tensorscope::testing

#include "S3Test.moc"
