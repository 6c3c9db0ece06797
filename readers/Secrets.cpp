#include "readers/Secrets.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// Not `pad_token` and its like.
const QString secretName =
    QStringLiteral("(?:(?:hub|hf|huggingface|auth|access|api|wandb|session)[_-]?token|(?<![\\w-])token"
                   "|(?:api|access|secret|wandb)[_-]?key|password|secret)");

/// A secret's quoted value, a password in a URL, or one of Hugging Face's tokens. Gives whether there was
/// any.
bool hideSecrets(QString& text)
{
    static const QRegularExpression secret(
        "(?|(" + secretName
            + R"re(["']?\s*[:=]\s*["'])[^"'<\s][^"'\n]*|(://[^/:@\s]+:)[^/@\s]+(?=@)|()\bhf_[a-z\d]{30,}))re",
        QRegularExpression::CaseInsensitiveOption);
    const bool holdsAny = text.size() > 8 && text.contains(secret);
    if (holdsAny)
        text.replace(secret, "\\1<hidden>");
    return holdsAny;
}

} // namespace

void removeSecrets(Properties& settings)
{
    static const QRegularExpression name(secretName + '$', QRegularExpression::CaseInsensitiveOption);
    std::erase_if(settings, [](const auto& setting) {
        return std::holds_alternative<QString>(setting.second) && setting.first.contains(name);
    });
    for (auto& [key, value] : settings) {
        if (auto* text = std::get_if<QString>(&value))
            hideSecrets(*text);
    }
}

QByteArray withSecretsHidden(const QByteArray& text)
{
    QString decoded = QString::fromUtf8(text);
    return hideSecrets(decoded) ? decoded.toUtf8() : text;
}

} // namespace tensorscope
