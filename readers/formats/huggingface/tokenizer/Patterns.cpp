#include "model/core/Numbers.h"
#include "readers/formats/huggingface/tokenizer/Stages.h"

namespace tensorscope::huggingface {

std::vector<TextSpan> spansOf(const QString& text, const QRegularExpression& pattern)
{
    std::vector<TextSpan> spans;
    qsizetype done = 0;
    QRegularExpressionMatchIterator matches = pattern.globalMatch(text);
    while (matches.hasNext()) {
        const QRegularExpressionMatch match = matches.next();
        if (match.capturedStart() < done)
            throw Error(Text::tr("the pattern \"%1\" has matches that overlap").arg(pattern.pattern()));
        if (match.capturedStart() > done)
            spans.push_back({done, match.capturedStart(), false});
        done = match.capturedEnd();
        spans.push_back({match.capturedStart(), done, true});
    }
    if (!matches.isValid())
        throw Error(Text::tr("the pattern \"%1\" takes too long on this text").arg(pattern.pattern()));
    if (done < text.size())
        spans.push_back({done, text.size(), false});
    return spans;
}

QRegularExpression unicodePattern(const QString& pattern)
{
    // PCRE's \s also takes U+180E, which is no longer a space.
    QString spelled;
    for (qsizetype at = 0; at < pattern.size();) {
        const QString part = pattern.mid(at, pattern[at] == '\\' ? 2 : 1);
        spelled += part == uR"(\s)" ? R"(\p{White_Space})" : part == uR"(\S)" ? R"(\P{White_Space})" : part;
        at += part.size();
    }
    QRegularExpression compiled(spelled, QRegularExpression::UseUnicodePropertiesOption
                                             | QRegularExpression::MultilineOption);
    if (!compiled.isValid())
        throw Error(
            Text::tr("the pattern \"%1\" is not understood: %2").arg(pattern, compiled.errorString()));
    return compiled;
}

QRegularExpression patternIn(const Json& part)
{
    const Json& pattern = member(part, "pattern");
    const QString literal = textOf(member(pattern, "String"));
    const QString text =
        literal.isEmpty() ? textOf(member(pattern, "Regex")) : QRegularExpression::escape(literal);
    if (text.isEmpty())
        throw Error(Text::tr("its %1 has no pattern").arg(textOf(member(part, "type"))));
    return unicodePattern(text);
}

bool flagIn(const Json& part, const char* key, bool otherwise)
{
    const Json& value = member(part, key);
    if (!value.is_null() && !value.is_boolean())
        throw Error(Text::tr("its \"%1\" is neither true nor false").arg(key));
    return value.is_null() ? otherwise : value.get<bool>();
}

const Json& listIn(const Json& part, const char* key)
{
    const Json& value = member(part, key);
    if (!value.is_null() && !value.is_array())
        throw Error(Text::tr("its \"%1\" is no list").arg(key));
    return value;
}

std::int64_t tokenIdOf(const Json& value)
{
    const std::int64_t id = integerOf(value).value_or(-1);
    if (id < 0)
        throw Error(Text::tr("a token's id is missing, or is no whole number"));
    return id;
}

Error unknownPart(const QString& stage, const QString& type)
{
    return Error(Text::tr("its %1 \"%2\" is not supported; give token ids with --input").arg(stage, type));
}

void requireModestLength(qsizetype characters)
{
    constexpr qsizetype most = 4'000'000;
    if (characters > most)
        throw Error(Text::tr("the text is, or becomes, longer than the limit of %1 characters")
                        .arg(groupedText(most)));
}

} // namespace tensorscope::huggingface
