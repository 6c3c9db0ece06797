#include "readers/formats/huggingface/tokenizer/Stages.h"

#include <queue>

namespace tensorscope::huggingface {
namespace {

bool beginsCharacter(std::string_view text, std::size_t position)
{
    return position == text.size() || (quint8(text[position]) & 0xC0) != 0x80;
}

std::size_t endOfCharacter(std::string_view text, std::size_t start)
{
    while (!beginsCharacter(text, ++start)) { }
    return start;
}

std::string utf8In(const Json& model, const char* key)
{
    return textOf(member(model, key)).toStdString();
}

/// Appends a `<0xE7>` for each byte, if the vocabulary has them all.
bool appendByteTokens(const Vocabulary& vocabulary, std::string_view text, TokenIds& ids)
{
    TokenIds bytes;
    for (const quint8 byte : text) {
        const std::optional<int> id = vocabulary.idOf(QString::asprintf("<0x%02X>", byte).toStdString());
        if (!id)
            return false;
        bytes.push_back(*id);
    }
    ids.insert(ids.end(), bytes.begin(), bytes.end());
    return true;
}

int requiredId(const Vocabulary& vocabulary, const std::string& token)
{
    if (const std::optional<int> id = vocabulary.idOf(token))
        return *id;
    throw Error(
        Text::tr("it needs the token \"%1\", which is not in its vocab").arg(QString::fromStdString(token)));
}

class BytePairs {
public:
    BytePairs(const TokenizerJson& file, const Json& model)
        : m_vocabulary(file.vocabulary)
        , m_unknown(utf8In(model, "unk_token"))
        , m_prefix(utf8In(model, "continuing_subword_prefix"))
        , m_suffix(utf8In(model, "end_of_word_suffix"))
        , m_fusesUnknown(flagIn(model, "fuse_unk"))
        , m_fallsBackOnBytes(flagIn(model, "byte_fallback"))
        , m_prefersWholeWords(flagIn(model, "ignore_merges"))
    {
        if (const Json& dropout = member(model, "dropout"); !dropout.is_null() && dropout != 0)
            throw Error(Text::tr("its BPE has a dropout, so its tokens are random"));
        m_merges.reserve(std::ssize(file.merges) / 2);
        for (std::size_t index = 0; index < file.merges.size(); index += 2) {
            const std::string& left = file.merges[index];
            const std::string& right = file.merges[index + 1];
            const std::string joined = left + right.substr(std::min(m_prefix.size(), right.size()));
            m_merges.insert(pairKey(requiredId(*m_vocabulary, left), requiredId(*m_vocabulary, right)),
                            {int(index), requiredId(*m_vocabulary, joined)});
        }
    }

    void operator()(std::string_view piece, TokenIds& ids) const
    {
        if (const auto whole = m_prefersWholeWords ? m_vocabulary->idOf(piece) : std::nullopt)
            return ids.push_back(*whole);
        TokenIds symbols = charactersOf(piece);
        merge(symbols);
        std::ranges::copy_if(symbols, std::back_inserter(ids), [](std::int64_t id) { return id != gone; });
    }

private:
    static constexpr std::int64_t gone = -1;

    struct Merge {
        int rank = 0;
        int joined = 0;
    };

    static quint64 pairKey(std::int64_t left, std::int64_t right)
    {
        return quint64(left) << 32 | quint32(right);
    }

    TokenIds charactersOf(std::string_view piece) const
    {
        TokenIds symbols;
        bool wasUnknown = false;
        for (std::size_t start = 0, end = 0; start < piece.size(); start = end) {
            end = endOfCharacter(piece, start);
            const std::string token = (start > 0 ? m_prefix : "")
                                    + std::string(piece.substr(start, end - start))
                                    + (end == piece.size() ? m_suffix : "");
            const std::optional<int> id = m_vocabulary->idOf(token);
            const bool isUnknown =
                !id && !(m_fallsBackOnBytes && appendByteTokens(*m_vocabulary, token, symbols));
            if (id)
                symbols.push_back(*id);
            else if (isUnknown && !m_unknown.empty() && !(m_fusesUnknown && wasUnknown))
                symbols.push_back(requiredId(*m_vocabulary, m_unknown));
            wasUnknown = isUnknown;
        }
        return symbols;
    }

    /// The left of a pair becomes the joined token, and the right is `gone`. A piece may be the whole text,
    /// so the pairs wait in a heap.
    void merge(TokenIds& symbols) const
    {
        const auto count = int(symbols.size());
        std::vector<int> before(count);
        std::vector<int> after(count);
        const auto mergeAt = [&](int left) {
            const bool isPair = left >= 0 && symbols[left] != gone && after[left] < count;
            return isPair ? m_merges.constFind(pairKey(symbols[left], symbols[after[left]]))
                          : m_merges.cend();
        };
        using RankAndPlace = std::pair<int, int>;
        std::priority_queue<RankAndPlace, std::vector<RankAndPlace>, std::greater<>> waiting;
        const auto offer = [&](int left) {
            if (const auto found = mergeAt(left); found != m_merges.cend())
                waiting.emplace(found->rank, left);
        };
        for (int place = 0; place < count; ++place) {
            before[place] = place - 1;
            after[place] = place + 1;
            offer(place);
        }

        while (!waiting.empty()) {
            const auto [rank, left] = waiting.top();
            waiting.pop();
            const auto found = mergeAt(left);
            if (found == m_merges.cend() || found->rank != rank)
                continue;
            symbols[left] = found->joined;
            symbols[after[left]] = gone;
            after[left] = after[after[left]];
            if (after[left] < count)
                before[after[left]] = left;
            offer(before[left]);
            offer(left);
        }
    }

    std::shared_ptr<const Vocabulary> m_vocabulary;
    QHash<quint64, Merge> m_merges;
    std::string m_unknown;
    std::string m_prefix;
    std::string m_suffix;
    bool m_fusesUnknown;
    bool m_fallsBackOnBytes;
    bool m_prefersWholeWords;
};

SubwordModel wordPieces(const std::shared_ptr<const Vocabulary>& vocabulary, const Json& model)
{
    const std::string unknown = utf8In(model, "unk_token");
    const std::string prefix = utf8In(model, "continuing_subword_prefix");
    const std::int64_t mostCharacters = integerOf(member(model, "max_input_chars_per_word")).value_or(100);
    return [=](std::string_view piece, TokenIds& ids) {
        const std::size_t before = ids.size();
        const auto characters =
            std::ranges::count_if(piece, [](quint8 byte) { return (byte & 0xC0) != 0x80; });
        std::size_t start = 0;
        std::size_t length = std::min(piece.size(), vocabulary->longest());
        while (length > 0 && characters <= mostCharacters) {
            if (const auto id =
                    vocabulary->idOf((start > 0 ? prefix : "") + std::string(piece.substr(start, length)))) {
                ids.push_back(*id);
                start += length;
                length = std::min(piece.size() - start, vocabulary->longest());
            } else {
                --length;
            }
        }
        if (start < piece.size()) {
            ids.resize(before);
            ids.push_back(requiredId(*vocabulary, unknown));
        }
    };
}

/// Takes the split whose scores have the greatest sum.
SubwordModel unigrams(const TokenizerJson& file, const Json& model)
{
    if (file.scores.empty())
        throw Error(Text::tr("its Unigram has no scores"));
    constexpr double unknownPenalty = 10;
    const double unknownScore = std::ranges::min(file.scores) - unknownPenalty;
    const std::optional<std::int64_t> unknown = integerOf(member(model, "unk_id"));
    const bool fallsBackOnBytes = flagIn(model, "byte_fallback");
    return [=, vocabulary = file.vocabulary, scores = file.scores](std::string_view piece, TokenIds& ids) {
        // The best split of the text up to a place, by its last token.
        struct Best {
            std::optional<double> score;
            std::size_t start = 0;
            bool isUnknown = false;
        };
        std::vector<Best> best(piece.size() + 1);
        for (std::size_t start = 0; start < piece.size(); start = endOfCharacter(piece, start)) {
            const std::size_t first = endOfCharacter(piece, start);
            const std::size_t last = std::max(first, std::min(piece.size(), start + vocabulary->longest()));
            for (std::size_t end = first; end <= last; ++end) {
                const std::optional<int> id = vocabulary->idOf(piece.substr(start, end - start));
                const double score = best[start].score.value_or(0) + (id ? scores[*id] : unknownScore);
                if ((id || end == first) && (!best[end].score || score > *best[end].score))
                    best[end] = {score, start, !id || *id == unknown};
            }
        }

        std::vector<std::string_view> tokens;
        for (std::size_t end = piece.size(), start = 0; end > 0; end = start) {
            // Unknown characters in a row are one token.
            for (start = best[end].start; best[end].isUnknown && best[start].isUnknown;)
                start = best[start].start;
            tokens.push_back(piece.substr(start, end - start));
        }
        std::ranges::reverse(tokens);
        for (const std::string_view token : tokens) {
            if (const std::optional<int> id = vocabulary->idOf(token))
                ids.push_back(*id);
            else if (!fallsBackOnBytes || !appendByteTokens(*vocabulary, token, ids))
                ids.push_back(tokenIdOf(unknown ? Json(*unknown) : Json()));
        }
    };
}

/// The first files did not say.
QString modelTypeOf(const TokenizerJson& file, const Json& model)
{
    if (model.contains("type"))
        return textOf(member(model, "type"));
    if (!file.scores.empty())
        return "Unigram";
    if (model.contains("max_input_chars_per_word"))
        return "WordPiece";
    return file.merges.empty() ? "WordLevel" : "BPE";
}

} // namespace

SubwordModel subwordModelOf(const TokenizerJson& file)
{
    const Json& model = member(file.settings, "model");
    const QString type = modelTypeOf(file, model);
    if (type == u"BPE")
        return BytePairs(file, model);
    if (type == u"WordPiece")
        return wordPieces(file.vocabulary, model);
    if (type == u"Unigram")
        return unigrams(file, model);
    if (type != u"WordLevel")
        throw unknownPart("model", type);
    return [vocabulary = file.vocabulary, unknown = utf8In(model, "unk_token")](std::string_view piece,
                                                                                TokenIds& ids) {
        const std::optional<int> id = vocabulary->idOf(piece);
        ids.push_back(id ? *id : requiredId(*vocabulary, unknown));
    };
}

} // namespace tensorscope::huggingface
