#include "readers/formats/huggingface/tokenizer/Stages.h"

namespace tensorscope::huggingface {
namespace {

Normalizer replacing(const QRegularExpression& pattern, const QString& content)
{
    return [=](const QString& text) {
        QString result;
        for (const TextSpan& span : spansOf(text, pattern)) {
            result += span.isMatch ? QStringView(content)
                                   : QStringView(text).sliced(span.start, span.end - span.start);
            requireModestLength(result.size());
        }
        return result;
    };
}

Normalizer inForm(QString::NormalizationForm form)
{
    return [form](const QString& text) { return text.normalized(form); };
}

/// Qt, like the library, takes one character at a time: a last Σ becomes σ.
QString lowered(const QString& text)
{
    return text.toLower();
}

Normalizer normalizerSequence(const std::vector<Normalizer>& steps)
{
    return [steps](QString text) {
        for (const Normalizer& step : steps) {
            text = step(text);
            requireModestLength(text.size());
        }
        return text;
    };
}

Normalizer bertNormalizer(const Json& part)
{
    std::vector<Normalizer> steps;
    if (flagIn(part, "clean_text", true)) {
        steps.push_back(replacing(unicodePattern(R"((?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\x{FFFD}])"), {}));
        steps.push_back(replacing(unicodePattern(R"(\s)"), " "));
    }
    if (flagIn(part, "handle_chinese_chars", true)) {
        const QRegularExpression ideograph(
            R"(([\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF})"
            R"(\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}]))");
        steps.emplace_back([ideograph](QString text) { return text.replace(ideograph, R"( \1 )"); });
    }
    const bool lowers = flagIn(part, "lowercase", true);
    if (flagIn(part, "strip_accents", lowers)) {
        steps.push_back(inForm(QString::NormalizationForm_D));
        steps.push_back(replacing(unicodePattern(R"(\p{Mn})"), {}));
    }
    if (lowers)
        steps.emplace_back(lowered);
    return normalizerSequence(steps);
}

Normalizer stripping(bool left, bool right)
{
    return [=](const QString& text) {
        QStringView kept = text;
        while (left && !kept.isEmpty() && kept.front().isSpace())
            kept = kept.sliced(1);
        while (right && !kept.isEmpty() && kept.back().isSpace())
            kept.chop(1);
        return kept.toString();
    };
}

} // namespace

Normalizer normalizerOf(const Json& part)
{
    static const QHash<QString, QString::NormalizationForm> forms{{"NFC", QString::NormalizationForm_C},
                                                                  {"NFD", QString::NormalizationForm_D},
                                                                  {"NFKC", QString::NormalizationForm_KC},
                                                                  {"NFKD", QString::NormalizationForm_KD}};
    const QString type = textOf(member(part, "type"));
    if (part.is_null() || type == u"Sequence") {
        std::vector<Normalizer> steps;
        for (const Json& step : listIn(part, "normalizers"))
            steps.push_back(normalizerOf(step));
        return normalizerSequence(steps);
    }
    if (forms.contains(type))
        return inForm(forms[type]);
    if (type == u"Lowercase")
        return lowered;
    if (type == u"Prepend")
        return [start = textOf(member(part, "prepend"))](const QString& text) {
            return text.isEmpty() ? text : QString(start + text);
        };
    if (type == u"Replace")
        return replacing(patternIn(part), textOf(member(part, "content")));
    if (type == u"Strip")
        return stripping(flagIn(part, "strip_left"), flagIn(part, "strip_right"));
    if (type == u"StripAccents")
        return replacing(unicodePattern(R"(\p{M})"), {});
    if (type == u"BertNormalizer")
        return bertNormalizer(part);
    if (type == u"Precompiled")
        return characterMapOf(
            QByteArray::fromBase64(textOf(member(part, "precompiled_charsmap")).toLatin1()));
    throw unknownPart("normalizer", type);
}

} // namespace tensorscope::huggingface
