#include "fuzz/Exercise.h"
#include "fuzz/Targets.h"
#include "readers/containers/remote/http/AwsSettings.h"
#include "readers/containers/remote/http/S3Listing.h"
#include "readers/containers/remote/sftp/SftpPackets.h"

#include <QFile>

namespace tensorscope::testing {
namespace {

int runSftp(const QByteArray& input, const Scratch&)
{
    return tolerate([&] {
        QByteArray received = input;
        int understood = 0;
        for (const remote::sftp::Reply& reply : remote::sftp::takeReplies(received)) {
            understood += int(attempt([&] { reply.data(); }).has_value())
                        + int(attempt([&] { reply.attributes(); }).has_value())
                        + int(attempt([&] { reply.names(); }).has_value());
        }
        return understood;
    });
}

QByteArrayList sftpSeeds()
{
    using namespace remote::sftp;
    const auto reply = [](char type, const QByteArray& fields) {
        return string(type + number32(1) + fields);
    };
    const QByteArray attributes = number32(0x8000000f) + number64(5) + number64(0) + number32(0100644)
                                + number64(1'700'000'000) + number32(1) + string("a") + string("b");
    return {reply(103, string("bytes")) + reply(101, number32(1)), reply(105, attributes),
            reply(104, number32(1) + string("name") + string("long name") + attributes)};
}

int runS3Listing(const QByteArray& input, const Scratch&)
{
    return tolerate([&] {
        remote::Listing listing;
        remote::addS3Page(input, "a/", listing);
        return int(listing.items.size());
    });
}

QByteArrayList s3Seeds()
{
    return {
        "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"
        "<Contents><Key>a/b</Key><Size>5</Size><ETag>\"e\"</ETag><LastModified>2025-01-02T03:04:05.000Z"
        "</LastModified></Contents><CommonPrefixes><Prefix>a/c/</Prefix></CommonPrefixes></"
        "ListBucketResult>"};
}

int runAwsConfig(const QByteArray& input, const Scratch& scratch)
{
    const QByteArray path = QFile::encodeName(scratch.write("config", input));
    qputenv("AWS_CONFIG_FILE", path);
    qputenv("AWS_SHARED_CREDENTIALS_FILE", path);
    return tolerate([&] { return int(remote::AwsSettings::current().region.size()); });
}

QByteArrayList awsConfigSeeds()
{
    return {"[default]\nregion = eu-west-1\nservices = a\n# note\n[services a]\ns3 =\n  endpoint_url = "
            "http://a\n"};
}

} // namespace

std::vector<FuzzTarget> remoteTargets()
{
    return {{"sftp", runSftp, sftpSeeds},
            {"s3-listing", runS3Listing, s3Seeds},
            {"aws-config", runAwsConfig, awsConfigSeeds}};
}

} // namespace tensorscope::testing
