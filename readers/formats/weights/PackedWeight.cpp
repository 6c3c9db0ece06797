#include "readers/formats/weights/PackedWeight.h"

#include "model/core/Lazy.h"
#include "model/tensor/Computed.h"
#include "model/tensor/Pages.h"
#include "model/tensor/Sources.h"

#include <cstring>

namespace tensorscope {
namespace {

using Word = std::uint32_t;
constexpr int wordBits = 32;

struct Packing {
    bool isAwq = false;
    int bits = 0;
    std::int64_t inputs = 0;
    std::int64_t outputs = 0;
    std::int64_t groups = 0;
};

/// By the shapes, since a model's layers may differ in their bits.
std::optional<Packing> packingOf(const PackedLayer& layer)
{
    const auto isMatrix = [](const std::optional<Tensor>& tensor) {
        return tensor && tensor->rank() == 2 && tensor->size() > 0;
    };
    if (!isMatrix(layer.words) || !isMatrix(layer.zeros) || !isMatrix(layer.scales)
        || layer.words.dtype() != DType::Int32 || layer.zeros->dtype() != DType::Int32)
        return std::nullopt;
    const Shape& words = layer.words.shape();
    const Shape& zeros = layer.zeros->shape();
    const std::int64_t outputs = layer.scales->shape()[1];
    const std::int64_t bits = wordBits * zeros[1] / outputs;
    if (zeros[0] != layer.scales->shape()[0] || bits < 2 || bits > 8 || bits * outputs != wordBits * zeros[1])
        return std::nullopt;
    if (words[1] == zeros[1])
        return Packing{true, int(bits), words[0], outputs, zeros[0]};
    if (words[1] != outputs)
        return std::nullopt;
    // The last word of a column may be partly used.
    const std::int64_t inputs = layer.groups ? layer.groups->size() : wordBits * words[0] / bits;
    if ((inputs * bits + wordBits - 1) / wordBits != words[0])
        return std::nullopt;
    return Packing{false, int(bits), inputs, outputs, zeros[0]};
}

std::int64_t groupSizeOf(const Packing& packing, const QuantizationConfig& config)
{
    if (config.isReordered && !packing.isAwq)
        throw Error(Text::tr("its inputs are grouped out of order (desc_act), and its g_idx is missing"));
    const std::int64_t stated = config.groupSize.value_or(0);
    if (stated > 0 && (packing.inputs - 1) / stated + 1 == packing.groups)
        return stated;
    if (packing.inputs % packing.groups != 0)
        throw Error(Text::tr("its %1 groups do not divide its inputs, and no g_idx or group_size fits them")
                        .arg(packing.groups));
    return packing.inputs / packing.groups;
}

void requireKnownLayout(const QuantizationConfig& config)
{
    static const QStringList methods{"", "gptq", "awq", "auto-round", "intel/auto-round"};
    static const QStringList layouts{"", "gptq", "gptq_v2", "gemm"};
    if (!methods.contains(config.method))
        throw Error(Text::tr("the quant_method \"%1\" is not decoded; gptq and awq are").arg(config.method));
    if (!layouts.contains(config.layout))
        throw Error(
            Text::tr("the layout \"%1\" is not decoded; gptq, gptq_v2 and gemm are").arg(config.layout));
}

class Unpacker {
public:
    Unpacker(const PackedLayer& layer, const Packing& packing, const QuantizationConfig& config)
        : m_packing(packing)
        , m_words(paged(transposed(layer.words, {1, 0})))
        , m_zeros(paged(transposed(*layer.zeros, {1, 0})))
        , m_scales(paged(transposed(*layer.scales, {1, 0})))
        , m_groups(layer.groups)
        , m_groupSize(layer.groups ? 0 : groupSizeOf(packing, config))
        , m_mayStoreZerosLessOne(!packing.isAwq && config.layout != u"gptq_v2")
        , m_hasConfig(config.exists)
    {
    }

    void unpack(AxisRange outputs, AxisRange inputs, bool isLessOne, float* out) const
    {
        forEachCode(outputs, inputs, isLessOne,
                    [&](int steps, float scale) { *out++ = float(steps) * scale; });
    }

    /// With no config, the first format is the libraries' default. Throws if the codes speak against it.
    bool storesZerosLessOne() const
    {
        if (!m_mayStoreZerosLessOne || m_hasConfig)
            return m_mayStoreZerosLessOne;
        if (storesMiddleCodes())
            return false;
        if (isCentredOnStoredZeros())
            throw Error(Text::tr("its zero points look like gptq_v2's, and no config.json or "
                                 "quantize_config.json gives its checkpoint_format"));
        return true;
    }

private:
    /// `visit` gets each code less its zero point, and its scale.
    template <class Visit>
    void forEachCode(AxisRange outputs, AxisRange inputs, bool isLessOne, Visit visit) const
    {
        const int bits = m_packing.bits;
        const std::vector<std::int64_t> groupOf = groupsOf(inputs);
        const auto [lowest, highest] = std::ranges::minmax(groupOf);
        const AxisRange groups{lowest, highest - lowest + 1};
        const std::vector<float> scales = m_scales.readValues<float>({outputs, groups});
        const Words zeros(m_zeros, wordsOf(outputs), groups);
        const Words words = m_packing.isAwq ? Words(m_words, wordsOf(outputs), inputs)
                                            : Words(m_words, outputs, wordsOf(inputs));
        const Word mask = (1U << bits) - 1;

        std::vector<int> zeroOf(groups.count);
        for (std::int64_t output = outputs.start; output < outputs.start + outputs.count; ++output) {
            const std::int64_t bit = bitOfOutput(output);
            for (std::int64_t group = 0; group < groups.count; ++group)
                zeroOf[group] = int(zeroAt(zeros, bit, lowest + group, isLessOne) & mask);
            const float* const scaleOf = scales.data() + (output - outputs.start) * groups.count;
            for (std::int64_t index = 0; index < inputs.count; ++index) {
                const std::int64_t input = inputs.start + index;
                const Word code = m_packing.isAwq ? words.at(bit / wordBits, input) >> (bit % wordBits)
                                                  : codeAt(words, output, input * bits);
                const std::int64_t group = groupOf[index] - lowest;
                visit(int(code & mask) - zeroOf[group], scaleOf[group]);
            }
        }
    }

    /// A box of a matrix, indexed as the whole is.
    class Words {
    public:
        Words(const Tensor& matrix, AxisRange rows, AxisRange columns)
            : m_bytes(matrix.readElements({rows, columns}))
            , m_width(columns.count)
            , m_origin(rows.start * columns.count + columns.start)
        {
        }

        Word at(std::int64_t row, std::int64_t column) const
        {
            Word word = 0;
            std::memcpy(&word, m_bytes.data() + (row * m_width + column - m_origin) * sizeof word,
                        sizeof word);
            return word;
        }

    private:
        std::vector<std::byte> m_bytes;
        std::int64_t m_width;
        std::int64_t m_origin;
    };

    AxisRange wordsOf(AxisRange codes) const
    {
        const std::int64_t first = codes.start * m_packing.bits / wordBits;
        return {first, ((codes.start + codes.count) * m_packing.bits - 1) / wordBits - first + 1};
    }

    /// From its lowest bits up, a word of AWQ holds the outputs 0, 2, 4, 6, 1, 3, 5, 7.
    std::int64_t bitOfOutput(std::int64_t output) const
    {
        const std::int64_t place =
            m_packing.isAwq ? output / 8 * 8 + output % 8 / 2 + output % 2 * 4 : output;
        return place * m_packing.bits;
    }

    /// Codes of 3 bits run on from one word into the next. The result is not yet masked.
    Word codeAt(const Words& words, std::int64_t row, std::uint64_t bit) const
    {
        const auto shift = int(bit % wordBits);
        const auto column = std::int64_t(bit / wordBits);
        const Word low = words.at(row, column) >> shift;
        return shift + m_packing.bits > wordBits ? low | words.at(row, column + 1) << (wordBits - shift)
                                                 : low;
    }

    /// GPTQ's first format stores each zero point less 1. GPTQModel subtracts from whole words, so a zero
    /// point of 0 borrows from the next, and only adding to whole words undoes that.
    Word zeroAt(const Words& zeros, std::int64_t bit, std::int64_t group, bool isLessOne) const
    {
        const auto shift = int(bit % wordBits);
        const Word word = zeros.at(bit / wordBits, group);
        if (wordBits % m_packing.bits == 0) {
            const Word ones = ~Word(0) / ((1U << m_packing.bits) - 1);
            return (isLessOne ? word + ones : word) >> shift;
        }
        const Word high =
            shift + m_packing.bits > wordBits ? zeros.at(bit / wordBits + 1, group) << (wordBits - shift) : 0;
        return (word >> shift | high) + Word(isLessOne);
    }

    /// Every zero point of a symmetric quantization is the middle code, which only the second format stores
    /// as it is.
    bool storesMiddleCodes() const
    {
        const AxisRange outputs{0, std::min<std::int64_t>(m_packing.outputs, 256)};
        const Words zeros(m_zeros, wordsOf(outputs), {0, 1});
        const Word middle = 1U << (m_packing.bits - 1);
        for (std::int64_t output = 0; output < outputs.count; ++output) {
            if ((zeroAt(zeros, bitOfOutput(output), 0, false) & (2 * middle - 1)) != middle)
                return false;
        }
        return true;
    }

    /// Weights average nearly 0, so the first format's codes average 1 more than its stored zero points. A
    /// small layer's average tells nothing.
    bool isCentredOnStoredZeros() const
    {
        constexpr std::int64_t side = 256;
        if (m_packing.outputs < side || m_packing.inputs < side)
            return false;
        std::int64_t sum = 0;
        forEachCode({0, side}, {0, side}, false, [&](int steps, float) { sum += steps; });
        return std::abs(double(sum) / (side * side)) < 0.25;
    }

    std::vector<std::int64_t> groupsOf(AxisRange inputs) const
    {
        std::vector<double> stored(m_groups ? inputs.count : 0);
        if (m_groups)
            m_groups->readValues(inputs.start, inputs.count, stored.data());
        std::vector<std::int64_t> groups(inputs.count);
        for (std::int64_t index = 0; index < inputs.count; ++index) {
            if (m_groups && !(stored[index] >= 0 && stored[index] < double(m_packing.groups)))
                throw Error(Text::tr("the file is damaged: a g_idx names a group that has no scale"));
            groups[index] = m_groups ? std::int64_t(stored[index]) : (inputs.start + index) / m_groupSize;
        }
        return groups;
    }

    Packing m_packing;
    /// These three are transposed, so that the outputs come first.
    Tensor m_words;
    Tensor m_zeros;
    Tensor m_scales;
    std::optional<Tensor> m_groups;
    std::int64_t m_groupSize;
    bool m_mayStoreZerosLessOne;
    bool m_hasConfig;
};

} // namespace

Tensor packedWeight(const PackedLayer& layer, const QuantizationConfig& config, const QString& path)
{
    requireKnownLayout(config);
    if (!layer.zeros || !layer.scales)
        throw Error(Text::tr("its qzeros or its scales are missing"));
    const std::optional<Packing> packing = packingOf(layer);
    if (!packing || packing->groups > packing->inputs || isInteger(layer.scales->dtype())
        || !layer.scales->isNumeric() || (layer.groups && layer.groups->size() != packing->inputs))
        throw Error(
            Text::tr("the shapes or types of its qweight, qzeros, scales and g_idx are neither GPTQ's "
                     "nor AWQ's"));
    const bool isKnownWidth =
        packing->bits == 4 || (!packing->isAwq && (packing->bits < 4 || packing->bits == 8));
    if (!isKnownWidth)
        throw Error(Text::tr("its integers have %1 bits; GPTQ is decoded with 2, 3, 4 or 8, and AWQ with 4")
                        .arg(packing->bits));

    const std::vector inputs{layer.words, *layer.zeros, *layer.scales, layer.groups.value_or(Tensor())};
    const auto unpacker = std::make_shared<const Unpacker>(layer, *packing, config);
    const auto isLessOne = std::make_shared<const Lazy<bool>>(
        [unpacker](const Task&) { return unpacker->storesZerosLessOne(); });
    const auto fill = [unpacker, isLessOne, path](AxisRange rows, AxisRange columns, float* out) {
        withErrorPath(path, [&] { unpacker->unpack(rows, columns, *isLessOne->get(Task()), out); });
    };
    return computedMatrix(packing->outputs, packing->inputs, inputs, fill)
        .storedAs((packing->isAwq ? "awq" : "gptq") + QString::number(packing->bits),
                  layer.words.storedBytes());
}

std::optional<Shape> packedShape(const PackedLayer& layer, const QuantizationConfig& config)
{
    if (const std::optional<Packing> packing = packingOf(layer); packing && config.layout != u"gemv")
        return Shape{packing->outputs, packing->inputs};
    const std::int64_t bits = config.bits.value_or(0);
    if (bits < 1 || bits > 8)
        return std::nullopt;
    return Shape{layer.words.size() * elementBits(layer.words.dtype()) / bits};
}

} // namespace tensorscope
