#include "readers/containers/remote/http/AwsSettings.h"

#include <QDir>
#include <QSettings>

namespace tensorscope::remote {
namespace {

using Section = QHash<QString, QString>;

QString firstSet(const QStringList& values)
{
    const auto found = std::ranges::find_if_not(values, &QString::isEmpty);
    return found == values.end() ? QString() : *found;
}

Section sectionOf(const char* variable, const QString& fileName, const QString& name)
{
    QSettings file(firstSet({qEnvironmentVariable(variable), QDir::homePath() + "/.aws/" + fileName}),
                   QSettings::IniFormat);
    file.beginGroup(name);
    Section section;
    for (const QString& key : file.childKeys())
        section[key.toLower()] = file.value(key).toString();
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
                              service["endpoint_url"], profile["endpoint_url"]}),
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
