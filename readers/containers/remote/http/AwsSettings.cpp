#include "readers/containers/remote/http/AwsSettings.h"

#include <QDir>
#include <QFile>

namespace tensorscope::remote {
namespace {

using Section = QHash<QString, QString>;

QString firstSet(const QStringList& values)
{
    const auto found = std::ranges::find_if_not(values, &QString::isEmpty);
    return found == values.end() ? QString() : *found;
}

/// A setting that is indented under `s3 =` is called `s3.endpoint_url`. QSettings would mix up the services.
Section sectionOf(const char* variable, const QString& fileName, const QString& name)
{
    QFile file(firstSet({qEnvironmentVariable(variable), QDir::homePath() + "/.aws/" + fileName}));
    const QString text = file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    Section section;
    bool isInside = false;
    QString outer;
    qsizetype outerIndent = 0;
    for (const QString& line : text.split('\n')) {
        const QString setting = line.trimmed();
        if (setting.startsWith('[')) {
            isInside = setting.sliced(1).section(']', 0, 0).simplified() == name;
            outer.clear();
        } else if (isInside && setting.contains('=') && !setting.startsWith('#')
                   && !setting.startsWith(';')) {
            const QString key = setting.section('=', 0, 0).trimmed().toLower();
            const QString value = setting.section('=', 1).trimmed();
            const qsizetype indent = line.indexOf(setting);
            const bool isNested = !outer.isEmpty() && indent > outerIndent;
            section[isNested ? QString(outer + '.' + key) : key] = value;
            if (!isNested) {
                outer = value.isEmpty() ? key : QString();
                outerIndent = indent;
            }
        }
    }
    return section;
}

} // namespace

AwsSettings AwsSettings::current()
{
    const auto variable = [](const char* name) { return qEnvironmentVariable(name); };
    const QString name = firstSet({variable("AWS_PROFILE"), variable("AWS_DEFAULT_PROFILE"), "default"});
    Section profile = sectionOf("AWS_CONFIG_FILE", "config", name == u"default" ? name : "profile " + name);
    profile.insert(sectionOf("AWS_SHARED_CREDENTIALS_FILE", "credentials", name));
    if (profile.isEmpty() && name != u"default")
        throw Error(Text::tr("there is no profile \"%1\" in ~/.aws").arg(name));
    const Section service = sectionOf("AWS_CONFIG_FILE", "config", "services " + profile["services"]);

    AwsSettings settings{
        .endpoint = firstSet({variable("AWS_ENDPOINT_URL_S3"), variable("AWS_ENDPOINT_URL"),
                              service.value("s3.endpoint_url"), profile.value("s3.endpoint_url"),
                              profile.value("endpoint_url")}),
        .region =
            firstSet({variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"), profile["region"], "us-east-1"})
                .toUtf8(),
        .certificates = firstSet({variable("AWS_CA_BUNDLE"), profile["ca_bundle"]}).toUtf8()};

    const bool hasVariables = !variable("AWS_ACCESS_KEY_ID").isEmpty();
    const auto key = [&](const char* setting) {
        return (hasVariables ? variable(QByteArray(setting).toUpper().constData()) : profile[setting])
            .trimmed()
            .toUtf8();
    };
    for (const char* indirect : {"role_arn", "sso_session", "sso_start_url", "credential_process"}) {
        if (!hasVariables && profile.contains(indirect)
            && (key("aws_access_key_id").isEmpty() || profile.contains("role_arn")))
            throw Error(Text::tr("the profile \"%1\" gets its keys through %2; first run: "
                                 "eval \"$(aws configure export-credentials --format env)\"")
                            .arg(name, indirect));
    }
    if (key("aws_access_key_id").isEmpty())
        return settings;
    if (key("aws_secret_access_key").isEmpty())
        throw Error(Text::tr("there is an AWS access key, but no secret key beside it"));
    settings.keys = {key("aws_access_key_id"), key("aws_secret_access_key"), key("aws_session_token"),
                     settings.region};
    return settings;
}

} // namespace tensorscope::remote
