#pragma once

#include "model/core/Task.h"
#include "readers/containers/json/Json.h"

#include <QHash>
#include <QRegularExpression>

#include <functional>

// The stages that a text passes through in a `tokenizer.json`, and what they share. Each is made from its
// part of the file, and throws for a type that it does not know.
namespace tensorscope::huggingface {

using TokenIds = std::vector<std::int64_t>;

/// A stretch of the text that no token reaches beyond.
struct TextPiece {
    QString text;
    /// It begins where the whole text does.
    bool isFirst = false;
    /// Set where it is an added token.
    std::optional<std::int64_t> id;
};
using TextPieces = std::vector<TextPiece>;

/// The tokens of the file's `model`. It cannot be copied, as its index points into its tokens.
class Vocabulary {
public:
    /// `ids` has one for each token.
    Vocabulary(std::vector<std::string> tokens, const std::vector<int>& ids);
    Q_DISABLE_COPY_MOVE(Vocabulary)
    ~Vocabulary() = default;

    std::optional<int> idOf(std::string_view token) const;
    std::optional<std::string_view> tokenOf(std::int64_t id) const;
    /// In bytes.
    std::size_t longest() const { return m_longest; }

private:
    std::vector<std::string> m_tokens;
    QHash<QByteArrayView, int> m_ids;
    QHash<std::int64_t, const std::string*> m_byId;
    std::size_t m_longest = 0;
};

/// The file, with the two lists that are nearly all of it kept out of the JSON tree.
struct TokenizerJson {
    Json settings;
    std::shared_ptr<const Vocabulary> vocabulary;
    /// Unigram's, by id.
    std::vector<double> scores;
    /// Left and right in turn.
    std::vector<std::string> merges;
};
TokenizerJson parseTokenizerJson(QByteArrayView json, const Task& task);

using Normalizer = std::function<QString(const QString&)>;
Normalizer normalizerOf(const Json& part);
/// SentencePiece's compiled rules.
Normalizer characterMapOf(const QByteArray& compiled);

using PreTokenizer = std::function<TextPieces(const TextPiece&)>;
PreTokenizer preTokenizerOf(const Json& part);
/// Undoes the `ByteLevel` pre-tokenizer. Nothing for a token that it cannot have made.
std::optional<QByteArray> bytesOfByteLevel(const QString& token);

/// Appends the tokens of one piece, which is UTF-8.
using SubwordModel = std::function<void(std::string_view piece, TokenIds& ids)>;
SubwordModel subwordModelOf(const TokenizerJson& file);

/// Cuts out those of `added_tokens` that are sought in the normalized text, or else in the raw.
PreTokenizer addedTokenCutter(const Json& addedTokens, bool isNormalized, const Normalizer& normalize);

struct TextSpan {
    qsizetype start = 0;
    qsizetype end = 0;
    bool isMatch = false;
};
/// The matches and the gaps between them, in order.
std::vector<TextSpan> spansOf(const QString& text, const QRegularExpression& pattern);
/// With Unicode's classes, and `^` and `$` at each line, as the library has them.
QRegularExpression unicodePattern(const QString& pattern);
/// The part's `pattern`, which is a `String` or a `Regex`.
QRegularExpression patternIn(const Json& part);

/// These throw if the member is of another type.
bool flagIn(const Json& part, const char* key, bool otherwise = false);
const Json& listIn(const Json& part, const char* key);
std::int64_t tokenIdOf(const Json& value);

Error unknownPart(const QString& stage, const QString& type);
/// Throws if the stages have made a text too long: they can double it again and again.
void requireModestLength(qsizetype characters);

} // namespace tensorscope::huggingface
