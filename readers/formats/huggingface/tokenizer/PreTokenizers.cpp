#include "readers/formats/huggingface/tokenizer/Stages.h"

namespace tensorscope::huggingface {
namespace {

/// What becomes of the matches at which a text is split.
enum class SplitBehavior { Removed, Isolated, MergedWithPrevious, MergedWithNext, Contiguous };

SplitBehavior behaviorIn(const Json& part)
{
    static const QStringList names{"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext",
                                   "Contiguous"};
    const QString name = part.contains("behavior") ? textOf(member(part, "behavior")) : "Isolated";
    if (!names.contains(name))
        throw unknownPart("behavior", name);
    return SplitBehavior(names.indexOf(name));
}

bool joinsSpanBefore(SplitBehavior behavior, bool wasMatch, bool isMatch)
{
    if (behavior == SplitBehavior::MergedWithPrevious)
        return isMatch && !wasMatch;
    if (behavior == SplitBehavior::MergedWithNext)
        return wasMatch && !isMatch;
    return behavior == SplitBehavior::Contiguous && wasMatch == isMatch;
}

PreTokenizer splitting(const QRegularExpression& pattern, SplitBehavior behavior, bool isInverted = false)
{
    return [=](const TextPiece& piece) {
        TextPieces pieces;
        bool wasMatch = false;
        for (const TextSpan& span : spansOf(piece.text, pattern)) {
            const bool isMatch = span.isMatch != isInverted;
            const QString text = piece.text.sliced(span.start, span.end - span.start);
            if (!pieces.empty() && joinsSpanBefore(behavior, wasMatch, isMatch))
                pieces.back().text += text;
            else if (!isMatch || behavior != SplitBehavior::Removed)
                pieces.push_back({text, piece.isFirst && span.start == 0});
            wasMatch = isMatch;
        }
        std::erase_if(pieces, [](const TextPiece& part) { return part.text.isEmpty(); });
        return pieces;
    };
}

PreTokenizer preTokenizerSequence(const std::vector<PreTokenizer>& steps)
{
    return [steps](const TextPiece& whole) {
        TextPieces pieces{whole};
        for (const PreTokenizer& step : steps) {
            TextPieces finer;
            qsizetype characters = 0;
            for (const TextPiece& piece : pieces) {
                for (TextPiece& part : step(piece))
                    requireModestLength(characters += finer.emplace_back(std::move(part)).text.size());
            }
            pieces = std::move(finer);
        }
        return pieces;
    };
}

/// The character for each byte: a printable one keeps its number, and the others count up from 256.
const QString& byteCharacters()
{
    static const QString characters = [] {
        QString all;
        char16_t spare = 256;
        for (char16_t byte = 0; byte < 256; ++byte) {
            const bool isPrintable = (byte >= 33 && byte <= 126) || (byte >= 161 && byte != 173);
            all += QChar(isPrintable ? byte : spare++);
        }
        return all;
    }();
    return characters;
}

PreTokenizer byteLevel(const Json& part)
{
    std::vector<PreTokenizer> steps;
    if (flagIn(part, "add_prefix_space", true)) {
        steps.emplace_back([](const TextPiece& piece) {
            return TextPieces{
                {piece.text.startsWith(' ') ? piece.text : QString(' ' + piece.text), piece.isFirst}};
        });
    }
    if (flagIn(part, "use_regex", true)) {
        const QString words = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";
        steps.push_back(splitting(unicodePattern(words), SplitBehavior::Isolated));
    }
    steps.emplace_back([](const TextPiece& piece) {
        QString text;
        for (const quint8 byte : piece.text.toUtf8())
            text += byteCharacters()[byte];
        return TextPieces{{text, piece.isFirst}};
    });
    return preTokenizerSequence(steps);
}

PreTokenizer metaspace(const Json& part)
{
    const QString mark = textOf(member(part, "replacement"));
    if (mark.toUcs4().size() != 1)
        throw unknownPart("replacement", mark);
    QString scheme = part.contains("prepend_scheme") ? textOf(member(part, "prepend_scheme")) : "always";
    if (!flagIn(part, "add_prefix_space", true))
        scheme = "never";
    if (!QStringList{"always", "first", "never"}.contains(scheme))
        throw unknownPart("prepend_scheme", scheme);

    std::vector<PreTokenizer> steps{[=](TextPiece piece) {
        piece.text.replace(' ', mark);
        if (!piece.text.startsWith(mark) && (scheme == u"always" || (scheme == u"first" && piece.isFirst)))
            piece.text.prepend(mark);
        return TextPieces{piece};
    }};
    if (flagIn(part, "split", true))
        steps.push_back(
            splitting(unicodePattern(QRegularExpression::escape(mark)), SplitBehavior::MergedWithNext));
    return preTokenizerSequence(steps);
}

} // namespace

PreTokenizer preTokenizerOf(const Json& part)
{
    using enum SplitBehavior;
    static const QRegularExpression space = unicodePattern(R"(\s)");
    // With every ASCII symbol.
    static const QRegularExpression punctuation = unicodePattern(R"([\p{P}!-/:-@\[-`{-~])");
    const QString type = textOf(member(part, "type"));
    if (part.is_null() || type == u"Sequence") {
        std::vector<PreTokenizer> steps;
        for (const Json& step : listIn(part, "pretokenizers"))
            steps.push_back(preTokenizerOf(step));
        return preTokenizerSequence(steps);
    }
    if (type == u"Split")
        return splitting(patternIn(part), behaviorIn(part), flagIn(part, "invert"));
    if (type == u"ByteLevel")
        return byteLevel(part);
    if (type == u"Metaspace")
        return metaspace(part);
    if (type == u"BertPreTokenizer")
        return preTokenizerSequence({splitting(space, Removed), splitting(punctuation, Isolated)});
    if (type == u"WhitespaceSplit")
        return splitting(space, Removed);
    if (type == u"Whitespace") {
        const QString letters = R"(\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D})";
        return splitting(unicodePattern(QString(R"([%1]+|[^%1\s]+)").arg(letters)), Removed, true);
    }
    if (type == u"Punctuation")
        return splitting(punctuation, behaviorIn(part));
    if (type == u"Digits")
        return splitting(unicodePattern(R"(\p{N})"),
                         flagIn(part, "individual_digits") ? Isolated : Contiguous);
    throw unknownPart("pre_tokenizer", type);
}

std::optional<QByteArray> bytesOfByteLevel(const QString& token)
{
    QByteArray bytes;
    for (const QChar character : token) {
        const qsizetype byte = byteCharacters().indexOf(character);
        if (byte < 0)
            return std::nullopt;
        bytes += char(byte);
    }
    return bytes;
}

} // namespace tensorscope::huggingface
