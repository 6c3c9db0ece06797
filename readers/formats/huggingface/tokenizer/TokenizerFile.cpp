#include "readers/formats/huggingface/tokenizer/TokenizerFile.h"

#include "model/core/Limits.h"
#include "readers/formats/huggingface/tokenizer/Stages.h"

#include <bit>
#include <mutex>

namespace tensorscope::huggingface {
namespace {

/// The special tokens around every text.
struct TokenFrame {
    TokenIds before;
    TokenIds after;

    void surroundWith(const TokenFrame& outer)
    {
        before.insert(before.begin(), outer.before.begin(), outer.before.end());
        after.insert(after.end(), outer.after.begin(), outer.after.end());
        requireModestLength(std::ssize(before) + std::ssize(after));
    }
};

TokenFrame templateFrame(const Json& part)
{
    TokenFrame frame;
    int texts = 0;
    for (const Json& item : listIn(part, "single")) {
        if (item.contains("Sequence")) {
            ++texts;
            continue;
        }
        const QString name = textOf(member(member(item, "SpecialToken"), "id"));
        const Json& ids = listIn(member(member(part, "special_tokens"), name.toStdString()), "ids");
        if (ids.empty())
            throw Error(Text::tr("its template has the token \"%1\", and no id for it").arg(name));
        TokenIds& side = texts == 0 ? frame.before : frame.after;
        std::ranges::transform(ids, std::back_inserter(side), tokenIdOf);
        requireModestLength(std::ssize(side));
    }
    if (texts != 1)
        throw Error(Text::tr("its template does not hold the text once"));
    return frame;
}

TokenFrame frameOf(const Json& part)
{
    const QString type = textOf(member(part, "type"));
    if (type == u"TemplateProcessing")
        return templateFrame(part);
    if (type == u"BertProcessing" || type == u"RobertaProcessing") {
        const auto idIn = [&](const char* key) {
            const Json& tokenAndId = listIn(part, key);
            return tokenIdOf(tokenAndId.size() == 2 ? tokenAndId[1] : Json());
        };
        return {{idIn("cls")}, {idIn("sep")}};
    }
    if (!part.is_null() && type != u"ByteLevel" && type != u"Sequence")
        throw unknownPart("post_processor", type);
    TokenFrame frame;
    for (const Json& step : listIn(part, "processors"))
        frame.surroundWith(frameOf(step));
    return frame;
}

struct TokenPipeline {
    Normalizer normalize;
    PreTokenizer cutRaw;
    PreTokenizer cutNormalized;
    PreTokenizer split;
    SubwordModel model;
    TokenFrame frame;

    TokenIds operator()(const QString& text, const Task& task) const
    {
        if (!text.isValidUtf16())
            throw Error(Text::tr("the text is not valid Unicode"));
        requireModestLength(text.size());
        TokenIds ids = frame.before;
        for (const TextPiece& raw : cutRaw({text, true})) {
            for (const TextPiece& stretch :
                 raw.id ? TextPieces{raw} : cutNormalized({normalize(raw.text), raw.isFirst})) {
                task.throwIfStopped();
                append(stretch, ids);
            }
        }
        ids.insert(ids.end(), frame.after.begin(), frame.after.end());
        return ids;
    }

    void append(const TextPiece& stretch, TokenIds& ids) const
    {
        if (stretch.id)
            return ids.push_back(*stretch.id);
        for (const TextPiece& piece : split(stretch)) {
            model(piece.text.toStdString(), ids);
            requireModestLength(std::ssize(ids));
        }
    }
};

/// Whole characters as they are, and each other byte as `<0xE7>`.
QString textOfBytes(QByteArrayView bytes)
{
    QString text;
    while (!bytes.isEmpty()) {
        const auto first = quint8(bytes.front());
        const int length = std::max(std::countl_one(first), 1);
        const bool isWhole = length <= bytes.size() && bytes.first(length).isValidUtf8();
        text += isWhole ? QString::fromUtf8(bytes.first(length)) : QString::asprintf("<0x%02X>", first);
        bytes = bytes.sliced(isWhole ? length : 1);
    }
    return text;
}

std::function<QString(std::int64_t)> tokenTextsOf(const TokenizerJson& file)
{
    QHash<std::int64_t, QString> added;
    for (const Json& token : listIn(file.settings, "added_tokens"))
        added.insert(tokenIdOf(member(token, "id")), textOf(member(token, "content")));
    const bool isByteLevel =
        member(file.settings, "pre_tokenizer").dump().find("\"ByteLevel\"") != std::string::npos;

    return [added, isByteLevel, vocabulary = file.vocabulary](std::int64_t id) -> QString {
        const std::optional<std::string_view> stored = vocabulary->tokenOf(id);
        if (added.contains(id) || !stored)
            return added.value(id, '#' + QString::number(id));
        QString token = QString::fromUtf8(QByteArrayView(*stored));
        if (const std::optional<QByteArray> bytes = isByteLevel ? bytesOfByteLevel(token) : std::nullopt)
            return textOfBytes(*bytes);
        static const QRegularExpression byteToken("^<0x[0-9A-F]{2}>$");
        if (token.contains(byteToken))
            return textOfBytes(QByteArray::fromHex(token.sliced(3, 2).toLatin1()));
        return token.replace(u'▁', ' ');
    };
}

} // namespace

Tokenizer parseTokenizer(QByteArrayView json, const Task& task)
{
    const TokenizerJson file = parseTokenizerJson(json, task);
    const Json& added = listIn(file.settings, "added_tokens");
    const Normalizer normalize = normalizerOf(member(file.settings, "normalizer"));
    return {TokenPipeline{.normalize = normalize,
                          .cutRaw = addedTokenCutter(added, false, normalize),
                          .cutNormalized = addedTokenCutter(added, true, normalize),
                          .split = preTokenizerOf(member(file.settings, "pre_tokenizer")),
                          .model = subwordModelOf(file),
                          .frame = frameOf(member(file.settings, "post_processor"))},
            tokenTextsOf(file)};
}

std::shared_ptr<const Tokenizer> sharedTokenizer(const Location& file, const Task& task)
{
    // By content, since each checkpoint of a training has its own copy. Two are kept, for the sides of
    // Compare.
    struct Kept {
        Location file;
        std::optional<FileStamp> stamp;
        std::size_t digest = 0;
        std::shared_ptr<const Tokenizer> tokenizer;
    };
    static std::array<Kept, 2> kept;
    static std::mutex mutex;

    const std::scoped_lock lock(mutex);
    Kept wanted{file, file.fileStamp()};
    auto found = std::ranges::find_if(
        kept, [&](const Kept& old) { return old.file == file && old.stamp == wanted.stamp; });
    if (found != kept.end())
        return found->tokenizer;

    const QByteArray json =
        withErrorPath(file.path(), [&] { return file.bytes().readAll(limits::headerBytes); });
    wanted.digest = std::hash<std::string_view>()({json.data(), std::size_t(json.size())});
    found = std::ranges::find(kept, wanted.digest, &Kept::digest);
    wanted.tokenizer = found != kept.end() ? found->tokenizer
                                           : std::make_shared<const Tokenizer>(withErrorPath(
                                               file.path(), [&] { return parseTokenizer(json, task); }));
    kept = {wanted, kept.front()};
    return wanted.tokenizer;
}

} // namespace tensorscope::huggingface
