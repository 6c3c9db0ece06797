#include "readers/containers/zip/Compression.h"

#include "model/core/Limits.h"
#include "model/core/Numbers.h"

#include <blosc.h>
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zstd.h>

#include <span>

namespace tensorscope {
namespace {

using Buffer = std::span<char>;

/// One stream in one of the libraries.
class Decoder {
public:
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    virtual ~Decoder() = default;

    /// Takes what it has used off the front of both. True at the end of the stream.
    virtual bool decode(Buffer& in, Buffer& out) = 0;
};

Error damagedStream()
{
    return Error(Text::tr("the compressed data is damaged"));
}

class Bzip2Decoder : public Decoder {
public:
    Bzip2Decoder()
    {
        if (BZ2_bzDecompressInit(&m_stream, 0, 0) != BZ_OK)
            throw std::bad_alloc();
    }
    ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&m_stream); }

    bool decode(Buffer& in, Buffer& out) override
    {
        m_stream.next_in = in.data();
        m_stream.avail_in = unsigned(in.size());
        m_stream.next_out = out.data();
        m_stream.avail_out = unsigned(out.size());
        const int status = BZ2_bzDecompress(&m_stream);
        if (status < 0)
            throw damagedStream();
        in = in.last(m_stream.avail_in);
        out = out.last(m_stream.avail_out);
        return status == BZ_STREAM_END;
    }

private:
    bz_stream m_stream{};
};

/// For xz too.
class LzmaDecoder : public Decoder {
public:
    LzmaDecoder()
    {
        if (lzma_auto_decoder(&m_stream, limits::headerBytes, 0) != LZMA_OK)
            throw std::bad_alloc();
    }
    ~LzmaDecoder() override { lzma_end(&m_stream); }

    bool decode(Buffer& in, Buffer& out) override
    {
        m_stream.next_in = reinterpret_cast<std::uint8_t*>(in.data());
        m_stream.avail_in = in.size();
        m_stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
        m_stream.avail_out = out.size();
        const lzma_ret status = lzma_code(&m_stream, LZMA_RUN);
        if (status == LZMA_MEMLIMIT_ERROR)
            throw Error(
                Text::tr("its dictionary is past the limit of %1").arg(byteSizeText(limits::headerBytes)));
        if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
            throw damagedStream();
        in = in.last(m_stream.avail_in);
        out = out.last(m_stream.avail_out);
        return status == LZMA_STREAM_END;
    }

private:
    lzma_stream m_stream{};
};

class Lz4Decoder : public Decoder {
public:
    Lz4Decoder()
    {
        if (LZ4F_isError(LZ4F_createDecompressionContext(&m_context, LZ4F_VERSION)))
            throw std::bad_alloc();
    }
    ~Lz4Decoder() override { LZ4F_freeDecompressionContext(m_context); }

    bool decode(Buffer& in, Buffer& out) override
    {
        std::size_t taken = in.size();
        std::size_t given = out.size();
        const std::size_t wanted = LZ4F_decompress(m_context, out.data(), &given, in.data(), &taken, nullptr);
        if (LZ4F_isError(wanted))
            throw damagedStream();
        in = in.subspan(taken);
        out = out.subspan(given);
        return wanted == 0;
    }

private:
    LZ4F_dctx* m_context = nullptr;
};

class ZstdDecoder : public Decoder {
public:
    ZstdDecoder()
    {
        if (!m_context)
            throw std::bad_alloc();
    }
    ~ZstdDecoder() override { ZSTD_freeDCtx(m_context); }

    bool decode(Buffer& in, Buffer& out) override
    {
        ZSTD_inBuffer input{in.data(), in.size(), 0};
        ZSTD_outBuffer output{out.data(), out.size(), 0};
        const std::size_t wanted = ZSTD_decompressStream(m_context, &output, &input);
        if (ZSTD_isError(wanted))
            throw damagedStream();
        in = in.subspan(input.pos);
        out = out.subspan(output.pos);
        return wanted == 0;
    }

private:
    ZSTD_DCtx* m_context = ZSTD_createDCtx();
};

Error holdsMoreThan(std::int64_t most)
{
    return Error(Text::tr("the compressed data holds more than the limit of %1").arg(byteSizeText(most)));
}

bool isDeflated(const QByteArray& head)
{
    // zlib's two bytes are a multiple of 31.
    return isGzip(head) || (head.size() > 1 && head[0] == 0x78 && (0x7800 + std::uint8_t(head[1])) % 31 == 0);
}

std::unique_ptr<Decoder> decoderFor(const QByteArray& head)
{
    if (head.startsWith("BZh"))
        return std::make_unique<Bzip2Decoder>();
    if (head.startsWith("\3757zXZ") || head.startsWith(QByteArrayView("\x5d\0\0", 3)))
        return std::make_unique<LzmaDecoder>();
    if (head.startsWith("\x28\xb5\x2f\xfd"))
        return std::make_unique<ZstdDecoder>();
    return head.startsWith("\x04\x22\x4d\x18") ? std::make_unique<Lz4Decoder>() : nullptr;
}

QByteArray signatureOf(const ByteRange& bytes)
{
    constexpr std::int64_t longest = 8;
    return bytes.slice(0, std::min(longest, bytes.size())).readAll(longest);
}

/// Appends to `plain` until the first stream ends, or it holds `most` bytes. Gives the bytes after that.
ByteRange decodeStream(ByteRange compressed, QByteArray& plain, std::int64_t most, const Task& task)
{
    constexpr std::int64_t blockBytes = 256 << 10;
    const std::unique_ptr<Decoder> decoder = decoderFor(signatureOf(compressed));
    if (!decoder)
        throw damagedStream();
    QByteArray input;
    QByteArray output(std::min(blockBytes, most), Qt::Uninitialized);
    Buffer in;
    for (bool hasEnded = false; !hasEnded && plain.size() < most;) {
        task.throwIfStopped();
        if (in.empty()) {
            input = compressed.slice(0, std::min(blockBytes, compressed.size())).readAll(blockBytes);
            in = Buffer(input.data(), input.size());
        }
        Buffer out(output.data(), output.size());
        const std::size_t offered = in.size();
        hasEnded = decoder->decode(in, out);
        if (!hasEnded && in.size() == offered && std::ssize(out) == output.size())
            throw Error::unfinished(Text::tr("the compressed data is truncated"));
        compressed = compressed.from(std::int64_t(offered - in.size()));
        plain.append(output.constData(), output.size() - std::ssize(out));
    }
    return compressed;
}

} // namespace

bool isCompressed(const QByteArray& head)
{
    return isDeflated(head) || decoderFor(head);
}

QByteArray decompressedHead(const ByteRange& compressed, std::int64_t count)
{
    if (isDeflated(signatureOf(compressed)))
        return gzipHead(compressed, count);
    QByteArray head;
    std::ignore = attempt([&] { decodeStream(compressed, head, count, {}); });
    return head.left(count);
}

QByteArray decompressedWhole(const ByteRange& compressed, std::int64_t most)
{
    if (isDeflated(signatureOf(compressed))) {
        const Decompressed contents = gunzipped(compressed);
        if (contents.problem)
            throw Error(*contents.problem);
        return contents.bytes.readAll(most);
    }
    QByteArray plain;
    for (ByteRange rest = compressed; rest.size() > 0 && plain.size() <= most;)
        rest = decodeStream(rest, plain, most + 1, {});
    if (plain.size() > most)
        throw holdsMoreThan(most);
    plain.squeeze();
    return plain;
}

QByteArray bloscDecompressed(const ByteRange& compressed, std::int64_t most)
{
    const QByteArray chunk = compressed.readAll(most + BLOSC_MAX_OVERHEAD);
    std::size_t size = 0;
    if (blosc_cbuffer_validate(chunk.constData(), chunk.size(), &size) != 0)
        throw damagedStream();
    if (std::cmp_greater(size, most))
        throw holdsMoreThan(most);
    QByteArray plain(qsizetype(size), Qt::Uninitialized);
    if (blosc_decompress_ctx(chunk.constData(), plain.data(), size, 1) != plain.size())
        throw damagedStream();
    return plain;
}

Decompressed decompressed(const ByteRange& compressed, const Task& task)
{
    if (isDeflated(signatureOf(compressed)))
        return gunzipped(compressed, task);
    QByteArray plain;
    const Result<void> outcome = attempt([&] {
        // Appending to the file adds a stream.
        for (ByteRange rest = compressed; rest.size() > 0 && plain.size() <= limits::inflatedBytes;)
            rest = decodeStream(rest, plain, limits::inflatedBytes + 1, task);
    });
    if (plain.size() > limits::inflatedBytes) {
        const QString cause = Text::tr("what it holds is past the limit of %1; decompress it first");
        throw Error(cause.arg(byteSizeText(limits::inflatedBytes)));
    }
    return {ByteRange(std::move(plain), compressed.path()),
            outcome ? std::nullopt : std::optional(outcome.error())};
}

} // namespace tensorscope
