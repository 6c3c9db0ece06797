#include "readers/formats/huggingface/tokenizer/Stages.h"

#include <set>

namespace tensorscope::huggingface {
namespace {

class AddedTokenCutter {
public:
    AddedTokenCutter(const Json& addedTokens, bool isNormalized, const Normalizer& normalize)
    {
        qsizetype characters = 0;
        for (const Json& token : addedTokens) {
            if (flagIn(token, "normalized") != isNormalized)
                continue;
            const QString given = textOf(member(token, "content"));
            const QString content = isNormalized ? normalize(given) : given;
            requireModestLength(characters += content.size());
            if (content.isEmpty() || m_tokens.contains(content))
                continue;
            m_tokens.insert(content,
                            {tokenIdOf(member(token, "id")), content.size(), flagIn(token, "single_word"),
                             flagIn(token, "lstrip"), flagIn(token, "rstrip")});
            m_lengths[content.front()].insert(content.size());
        }
    }

    TextPieces operator()(const TextPiece& piece) const
    {
        const QString& text = piece.text;
        TextPieces pieces;
        qsizetype done = 0;
        const auto addTextUpTo = [&](qsizetype end) {
            if (end > done)
                pieces.push_back({text.sliced(done, end - done), piece.isFirst && done == 0});
        };
        for (qsizetype next = 0; next < text.size();) {
            qsizetype start = next;
            const Token* const token = longestAt(text, start);
            next += token ? token->length : 1;
            if (!token || (token->isWholeWord && touchesWord(text, start, next)))
                continue;
            while (token->stripsLeft && start > done && text[start - 1].isSpace())
                --start;
            addTextUpTo(start);
            pieces.push_back({.id = token->id});
            done = next;
            while (token->stripsRight && done < text.size() && text[done].isSpace())
                ++done;
        }
        addTextUpTo(text.size());
        return pieces;
    }

private:
    struct Token {
        std::int64_t id = 0;
        qsizetype length = 0;
        bool isWholeWord = false;
        bool stripsLeft = false;
        bool stripsRight = false;
    };

    static bool touchesWord(QStringView text, qsizetype start, qsizetype end)
    {
        const auto isInWord = [](char32_t code) {
            return QChar::isLetterOrNumber(code) || QChar::isMark(code)
                || QChar::category(code) == QChar::Punctuation_Connector;
        };
        // A character takes at most two units.
        const QList<uint> before = text.first(start).right(2).toUcs4();
        const QList<uint> after = text.sliced(end).left(2).toUcs4();
        return (!before.isEmpty() && isInWord(before.back()))
            || (!after.isEmpty() && isInWord(after.front()));
    }

    const Token* longestAt(const QString& text, qsizetype start) const
    {
        const auto lengths = m_lengths.constFind(text[start]);
        if (lengths == m_lengths.cend())
            return nullptr;
        for (const qsizetype length : *lengths) {
            if (const auto token = m_tokens.constFind(text.mid(start, length)); token != m_tokens.cend())
                return &*token;
        }
        return nullptr;
    }

    QHash<QString, Token> m_tokens;
    /// Of the tokens that begin with a character, longest first.
    QHash<QChar, std::set<qsizetype, std::greater<>>> m_lengths;
};

} // namespace

PreTokenizer addedTokenCutter(const Json& addedTokens, bool isNormalized, const Normalizer& normalize)
{
    return AddedTokenCutter(addedTokens, isNormalized, normalize);
}

} // namespace tensorscope::huggingface
