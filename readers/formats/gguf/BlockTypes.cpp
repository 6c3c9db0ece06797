#include "readers/formats/gguf/BlockTypes.h"

#include <QFloat16>
#include <QtEndian>

#include <cstring>

// Each function's comment lists its block's fields in order. `d` is a scale and `m` an offset, both float16.
namespace tensorscope {
namespace {

using Block = const std::uint8_t*;

constexpr std::array<std::int8_t, 16> nonLinearLevels{-127, -104, -83, -65, -49, -35, -22, -10,
                                                      1,    13,   25,  38,  53,  69,  89,  113};
constexpr std::array<std::int8_t, 16> doubledFp4Levels{0, 1,  2,  3,  4,  6,  8,  12,
                                                       0, -1, -2, -3, -4, -6, -8, -12};

float halfAt(Block field)
{
    return qFromUnaligned<qfloat16>(field);
}

int bitsOf(std::uint32_t word, int first, int width)
{
    return int(word >> first) & ((1 << width) - 1);
}

/// Of 32 values in 16 bytes, where all the low nibbles come first.
int nibbleAt(Block packed, int index)
{
    return bitsOf(packed[index % 16], 4 * (index / 16), 4);
}

/// Of 256 values in 64 bytes.
int twoBitsAt(Block packed, int index)
{
    return bitsOf(packed[32 * (index / 128) + index % 32], 2 * (index / 32 % 4), 2);
}

/// Of 256 values in 32 bytes.
int highBitAt(Block packed, int index)
{
    return bitsOf(packed[index % 32], index / 32, 1);
}

/// Fills one of a block's groups of values that share a scale.
template <int Size, class Level>
void fillGroup(float* out, int group, float scale, float offset, Level level)
{
    for (int index = group * Size; index < (group + 1) * Size; ++index)
        out[index] = scale * float(level(index)) + offset;
}

/// d, nibbles
void dequantizeQ40(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), 0, [=](int index) { return nibbleAt(block + 2, index) - 8; });
}

/// d, m, nibbles
void dequantizeQ41(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), halfAt(block + 2),
                  [=](int index) { return nibbleAt(block + 4, index); });
}

/// 32 fifth bits, then nibbles.
int fiveBitsAt(Block packed, int index)
{
    return nibbleAt(packed + 4, index) + 16 * bitsOf(qFromLittleEndian<quint32>(packed), index, 1);
}

/// d, fifth bits, nibbles
void dequantizeQ50(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), 0, [=](int index) { return fiveBitsAt(block + 2, index) - 16; });
}

/// d, m, fifth bits, nibbles
void dequantizeQ51(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), halfAt(block + 2),
                  [=](int index) { return fiveBitsAt(block + 4, index); });
}

/// d, signed bytes
void dequantizeQ80(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), 0, [=](int index) { return std::int8_t(block[2 + index]); });
}

/// d, their sum, signed bytes
void dequantizeQ81(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), 0, [=](int index) { return std::int8_t(block[4 + index]); });
}

/// d as float32, signed bytes, 16 sums
void dequantizeQ8K(Block block, float* out)
{
    fillGroup<256>(out, 0, qFromUnaligned<float>(block), 0,
                   [=](int index) { return std::int8_t(block[4 + index]); });
}

/// d, signs
void dequantizeQ10(Block block, float* out)
{
    fillGroup<128>(out, 0, halfAt(block), 0,
                   [=](int index) { return 2 * bitsOf(block[2 + index / 8], index % 8, 1) - 1; });
}

/// 16 pairs of 4-bit scale and offset, 2-bit values, d, m
void dequantizeQ2K(Block block, float* out)
{
    const float scale = halfAt(block + 80);
    const float offset = -halfAt(block + 82);
    for (int group = 0; group < 16; ++group) {
        fillGroup<16>(out, group, scale * float(block[group] & 15), offset * float(block[group] >> 4),
                      [=](int index) { return twoBitsAt(block + 16, index); });
    }
}

/// third bits, 2-bit values, 16 6-bit scales, d
void dequantizeQ3K(Block block, float* out)
{
    const Block scales = block + 96;
    for (int group = 0; group < 16; ++group) {
        const int scale = bitsOf(scales[group % 8], 4 * (group / 8), 4)
                        + 16 * bitsOf(scales[8 + group % 4], 2 * (group / 4), 2);
        fillGroup<16>(out, group, halfAt(block + 108) * float(scale - 32), 0, [=](int index) {
            return twoBitsAt(block + 32, index) + 4 * highBitAt(block, index) - 4;
        });
    }
}

/// d, m, 8 pairs of 6-bit scale and offset, for Q5_K the fifth bits, nibbles
template <bool HasFifthBits>
void dequantizeQ4K(Block block, float* out)
{
    const Block pairs = block + 4;
    const Block nibbles = block + (HasFifthBits ? 48 : 16);
    for (int group = 0; group < 8; ++group) {
        const int scale =
            group < 4 ? pairs[group] & 63 : (pairs[group + 4] & 15) + 16 * (pairs[group - 4] >> 6);
        const int offset =
            group < 4 ? pairs[group + 4] & 63 : (pairs[group + 4] >> 4) + 16 * (pairs[group] >> 6);
        fillGroup<32>(out, group, halfAt(block) * float(scale), -halfAt(block + 2) * float(offset),
                      [=](int index) {
                          const int low = bitsOf(nibbles[32 * (group / 2) + index % 32], 4 * (group % 2), 4);
                          return HasFifthBits ? low + 16 * highBitAt(block + 16, index) : low;
                      });
    }
}

/// nibbles, upper 2 bits, 16 signed scales, d
void dequantizeQ6K(Block block, float* out)
{
    for (int group = 0; group < 16; ++group) {
        fillGroup<16>(
            out, group, halfAt(block + 208) * float(std::int8_t(block[192 + group])), 0, [=](int index) {
                const int low = bitsOf(block[64 * (index / 128) + index % 64], 4 * (index / 64 % 2), 4);
                return low + 16 * twoBitsAt(block + 128, index) - 32;
            });
    }
}

/// d, nibbles that pick levels
void dequantizeIq4Nl(Block block, float* out)
{
    fillGroup<32>(out, 0, halfAt(block), 0,
                  [=](int index) { return nonLinearLevels[nibbleAt(block + 2, index)]; });
}

/// d, the upper 2 and lower 4 bits of 8 scales, nibbles that pick levels
void dequantizeIq4Xs(Block block, float* out)
{
    for (int group = 0; group < 8; ++group) {
        const int scale = bitsOf(block[4 + group / 2], 4 * (group % 2), 4)
                        + 16 * bitsOf(qFromLittleEndian<quint16>(block + 2), 2 * group, 2);
        fillGroup<32>(out, group, halfAt(block) * float(scale - 32), 0, [=](int index) {
            return nonLinearLevels[nibbleAt(block + 8 + 16 * group, index % 32)];
        });
    }
}

/// 2-bit values, d
void dequantizeTq20(Block block, float* out)
{
    fillGroup<256>(out, 0, halfAt(block + 64), 0, [=](int index) { return twoBitsAt(block, index) - 1; });
}

/// an 8-bit exponent, 4-bit floats
void dequantizeMxfp4(Block block, float* out)
{
    fillGroup<32>(out, 0, std::ldexp(1.0F, block[0] - 128), 0,
                  [=](int index) { return doubledFp4Levels[nibbleAt(block + 1, index)]; });
}

/// 4 scales as unsigned 8-bit floats, and for each 16 4-bit floats, the low nibbles first
void dequantizeNvfp4(Block block, float* out)
{
    for (int group = 0; group < 4; ++group) {
        const auto code = std::byte(block[group] & 0x7f);
        float scale = 0;
        if (code != std::byte(0x7f))
            decodeElements(DType::Float8E4M3, &code, 1, &scale);
        fillGroup<16>(out, group, scale / 2, 0, [=](int index) {
            return doubledFp4Levels[bitsOf(block[4 + 8 * group + index % 8], 4 * (index / 8 % 2), 4)];
        });
    }
}

class BlockSource : public TensorSource {
public:
    BlockSource(const BlockType& type, ByteRange bytes)
        : m_type(type)
        , m_bytes(std::move(bytes))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        constexpr std::int64_t blocksAtOnce = 4096;
        std::vector<std::uint8_t> packed;
        std::array<float, 256> values{};
        for (const std::int64_t end = first + count; first < end;) {
            const std::int64_t block = first / m_type.values;
            packed.resize(std::min(blocksAtOnce, (end - 1) / m_type.values + 1 - block) * m_type.bytes);
            m_bytes.read(block * m_type.bytes, std::ssize(packed),
                         reinterpret_cast<std::byte*>(packed.data()));
            for (std::size_t offset = 0; offset < packed.size(); offset += m_type.bytes) {
                m_type.dequantize(&packed[offset], values.data());
                const std::int64_t skipped = first % m_type.values;
                const std::int64_t taken = std::min(m_type.values - skipped, end - first);
                std::memcpy(out, &values[skipped], taken * sizeof(float));
                out += taken * sizeof(float);
                first += taken;
            }
        }
    }

private:
    const BlockType& m_type;
    ByteRange m_bytes;
};

} // namespace

const BlockType* blockType(std::uint32_t id)
{
    static const std::vector<BlockType> types{
        {2, "q4_0", 32, 18, dequantizeQ40},
        {3, "q4_1", 32, 20, dequantizeQ41},
        {6, "q5_0", 32, 22, dequantizeQ50},
        {7, "q5_1", 32, 24, dequantizeQ51},
        {8, "q8_0", 32, 34, dequantizeQ80},
        {9, "q8_1", 32, 36, dequantizeQ81},
        {10, "q2_k", 256, 84, dequantizeQ2K},
        {11, "q3_k", 256, 110, dequantizeQ3K},
        {12, "q4_k", 256, 144, dequantizeQ4K<false>},
        {13, "q5_k", 256, 176, dequantizeQ4K<true>},
        {14, "q6_k", 256, 210, dequantizeQ6K},
        {15, "q8_k", 256, 292, dequantizeQ8K},
        {16, "iq2_xxs", 256, 66, nullptr},
        {17, "iq2_xs", 256, 74, nullptr},
        {18, "iq3_xxs", 256, 98, nullptr},
        {19, "iq1_s", 256, 50, nullptr},
        {20, "iq4_nl", 32, 18, dequantizeIq4Nl},
        {21, "iq3_s", 256, 110, nullptr},
        {22, "iq2_s", 256, 82, nullptr},
        {23, "iq4_xs", 256, 136, dequantizeIq4Xs},
        {29, "iq1_m", 256, 56, nullptr},
        {34, "tq1_0", 256, 54, nullptr},
        {35, "tq2_0", 256, 66, dequantizeTq20},
        {39, "mxfp4", 32, 17, dequantizeMxfp4},
        {40, "nvfp4", 64, 36, dequantizeNvfp4},
        {41, "q1_0", 128, 18, dequantizeQ10},
    };
    const auto found = std::ranges::find(types, id, &BlockType::id);
    return found == types.end() ? nullptr : &*found;
}

Tensor blockTensor(const BlockType& type, const Shape& shape, const ByteRange& bytes)
{
    if (!type.dequantize)
        throw Error(Text::tr("values of the type %1 cannot be decoded").arg(type.name));
    if (shape.empty() || shape.back() % type.values != 0)
        throw Error(Text::tr("the file is damaged: its rows are no whole number of blocks"));
    const ByteRange blocks = bytes.slice(0, elementCount(shape) / type.values * type.bytes);
    return {DType::Float32, shape, std::make_shared<BlockSource>(type, blocks)};
}

} // namespace tensorscope
