#include "readers/Secrets.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// Not `pad_token` and its like.
const QString secretName =
    QStringLiteral("(?:(?:hub|hf|huggingface|auth|access|api|wandb|session)[_-]?token|(?<![\\w-])token"
                   "|(?:api|access|secret|wandb)[_-]?key|password|secret)");

} // namespace

void removeSecrets(Properties& settings)
{
    static const QRegularExpression name(secretName + '$', QRegularExpression::CaseInsensitiveOption);
    std::erase_if(settings, [](const auto& setting) {
        return std::holds_alternative<QString>(setting.second) && setting.first.contains(name);
    });
}

QByteArray withSecretsHidden(const QByteArray& json)
{
    static const QRegularExpression member('(' + secretName + R"re("\s*:\s*)"[^"<][^"]*")re",
                                           QRegularExpression::CaseInsensitiveOption);
    QString text = QString::fromUtf8(json);
    return text.contains(member) ? text.replace(member, "\\1\"<hidden>\"").toUtf8() : json;
}

} // namespace tensorscope
