// After a ReLU about three quarters of a trained network's units are zero, and nearly the same ones for
// neighbouring points. So a layer is computed for a small group of points at a time, from only the inputs
// that are live in that group. Vectors run along the units; a tile is a group times a panel of units, and
// its sums stay in registers. A panel's weights stay in the first cache while all groups pass by.

#include "model/nerf/mlp/MlpKernel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

// A tile is an array of vectors, which those of no fixed size cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/nerf/mlp/MlpKernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tensorscope::nerf::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Integers = hn::RebindToSigned<Floats>;

constexpr int lanes = int(hn::MaxLanes(Floats()));
// Smaller groups skip more, but need wider panels to keep the multipliers busy, and those must fit the cache.
constexpr int groupSize = lanes > 8 ? 4 : 2;
constexpr int mostPanelVectors = lanes > 8 ? 4 : 6;

constexpr int roundedUp(int count, int multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

template <class T>
class AlignedBuffer {
public:
    /// What it held may be lost.
    T* reserve(std::size_t count)
    {
        if (count > m_count) {
            m_values = hwy::AllocateAligned<T>(count);
            m_count = m_values ? count : 0;
            if (!m_values)
                throw std::bad_alloc();
        }
        return data();
    }

    T* data() const { return m_values.get(); }

private:
    hwy::AlignedFreeUniquePtr<T[]> m_values;
    std::size_t m_count = 0;
};

/// Rows of values, each padded with zeros to whole vectors.
struct Rows {
    float* values;
    std::size_t stride;

    float* operator[](std::size_t row) const { return values + row * stride; }
};

/// A matrix in panels, each `[inputs, vectors * lanes]`.
struct PackedMatrix {
    struct Panel {
        int firstUnit;
        int vectors;
        const float* weights;
    };

    PackedMatrix(const std::vector<float>& matrix, int units)
        : inputs(int(matrix.size() / units))
        , canSkipZeros(std::ranges::all_of(matrix, [](float weight) { return std::isfinite(weight); }))
    {
        const int vectors = roundedUp(units, lanes) / lanes;
        const int panelCount = (vectors + mostPanelVectors - 1) / mostPanelVectors;
        float* next = storage.reserve(std::size_t(inputs) * vectors * lanes);
        for (int panel = 0; panel < panelCount; ++panel) {
            const int first = vectors * panel / panelCount * lanes;
            const int end = vectors * (panel + 1) / panelCount * lanes;
            panels.push_back({first, (end - first) / lanes, next});
            for (int input = 0; input < inputs; ++input) {
                for (int unit = first; unit < end; ++unit)
                    *next++ = unit < units ? matrix[std::size_t(input) * units + unit] : 0;
            }
        }
    }

    int inputs;
    /// Zero times a NaN or an infinity is NaN, as it is in the frameworks.
    bool canSkipZeros;
    std::vector<Panel> panels;
    AlignedBuffer<float> storage;
};

/// `out = start + in * matrix`, for some groups of rows. A `start` of stride 0 is one row for all.
struct Product {
    Rows in;
    Rows start;
    Rows out;
    int groups;
    bool hasRelu;
};

using Column = std::uint16_t;

/// For each byte, the places of its set bits. Highway 1.0's CompressStore would do the same, but copies its
/// table on every call, which took a third of all the time.
constexpr auto bitPlaces = [] {
    std::array<std::array<Column, 8>, 256> table{};
    for (int byte = 0; byte < 256; ++byte) {
        for (int bit = 0, found = 0; bit < 8; ++bit) {
            if (byte >> bit & 1)
                table[byte][found++] = Column(bit);
        }
    }
    return table;
}();

/// For each group of rows, the columns that are not zero in all of them.
class LiveInputs {
public:
    void find(const Product& product, const PackedMatrix& matrix)
    {
        m_stride = roundedUp(matrix.inputs, lanes) + 8;
        m_counts.resize(product.groups);
        m_columns.reserve(m_stride * product.groups);
        for (int group = 0; group < product.groups; ++group) {
            Column* columns = m_columns.data() + group * m_stride;
            if (matrix.canSkipZeros) {
                const Rows rows{product.in[group * groupSize], product.in.stride};
                m_counts[group] = listNonZero(rows, matrix.inputs, columns);
            } else {
                std::iota(columns, columns + matrix.inputs, 0);
                m_counts[group] = matrix.inputs;
            }
        }
    }

    std::span<const Column> of(int group) const
    {
        return {m_columns.data() + group * m_stride, std::size_t(m_counts[group])};
    }

private:
    static int listNonZero(const Rows rows, int width, Column* HWY_RESTRICT columns)
    {
        const Integers integers;
        int count = 0;
        for (int first = 0; first < width; first += lanes) {
            auto bits = hn::Load(Floats(), rows[0] + first);
#pragma GCC unroll 4
            for (int row = 1; row < groupSize; ++row)
                bits = hn::Or(bits, hn::Load(Floats(), rows[row] + first));
            auto isLive = hn::Ne(hn::BitCast(integers, bits), hn::Zero(integers));
            // Padding is NaN where an input was, and has no weights.
            if (HWY_UNLIKELY(first + lanes > width))
                isLive = hn::And(isLive, hn::FirstN(integers, width - first));

            std::uint8_t mask[8];
            hn::StoreMaskBits(integers, isLive, mask);
            for (int byte = 0; byte < (lanes + 7) / 8; ++byte) {
                const auto& places = bitPlaces[mask[byte]];
                for (int place = 0; place < 8; ++place)
                    columns[count + place] = Column(first + 8 * byte + places[place]);
                count += std::popcount(mask[byte]);
            }
        }
        return count;
    }

    AlignedBuffer<Column> m_columns;
    std::vector<int> m_counts;
    std::size_t m_stride = 0;
};

/// GCC would load a vector again for each multiplication that uses it, and loads are the scarcer of the two.
HWY_INLINE hn::Vec<Floats> loadOnce(const float* values)
{
    auto vector = hn::Load(Floats(), values);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    asm("" : "+v"(vector.raw));
#endif
    return vector;
}

template <int Vectors>
HWY_NOINLINE void multiplyPanel(const Product product, const PackedMatrix::Panel panel,
                                const LiveInputs& live)
{
    const Floats floats;
    for (int group = 0; group < product.groups; ++group) {
        const int firstRow = group * groupSize;
        const float* in[groupSize];
        hn::Vec<Floats> sums[groupSize][Vectors];
#pragma GCC unroll 4
        for (int row = 0; row < groupSize; ++row) {
            in[row] = product.in[firstRow + row];
#pragma GCC unroll 8
            for (int vector = 0; vector < Vectors; ++vector)
                sums[row][vector] =
                    hn::Load(floats, product.start[firstRow + row] + panel.firstUnit + vector * lanes);
        }

        for (const std::size_t input : live.of(group)) {
            const float* weights = panel.weights + input * (Vectors * lanes);
#pragma GCC unroll 8
            for (int vector = 0; vector < Vectors; ++vector) {
                const auto weight = loadOnce(weights + vector * lanes);
#pragma GCC unroll 4
                for (int row = 0; row < groupSize; ++row)
                    sums[row][vector] =
                        hn::MulAdd(hn::Set(floats, in[row][input]), weight, sums[row][vector]);
            }
        }

#pragma GCC unroll 4
        for (int row = 0; row < groupSize; ++row) {
#pragma GCC unroll 8
            for (int vector = 0; vector < Vectors; ++vector) {
                auto sum = sums[row][vector];
                // Max would lose a NaN on some processors.
                if (product.hasRelu)
                    sum = hn::IfThenZeroElse(hn::Lt(sum, hn::Zero(floats)), sum);
                hn::Store(sum, floats, product.out[firstRow + row] + panel.firstUnit + vector * lanes);
            }
        }
    }
}

template <int Vectors = mostPanelVectors>
void multiplyPanelOfAnyWidth(const Product& product, const PackedMatrix::Panel& panel, const LiveInputs& live)
{
    if (panel.vectors == Vectors)
        multiplyPanel<Vectors>(product, panel, live);
    else if constexpr (Vectors > 1)
        multiplyPanelOfAnyWidth<Vectors - 1>(product, panel, live);
}

void multiply(const Product& product, const PackedMatrix& matrix, LiveInputs& live)
{
    live.find(product, matrix);
    for (const PackedMatrix::Panel& panel : matrix.panels)
        multiplyPanelOfAnyWidth(product, panel, live);
}

struct PackedLayer {
    explicit PackedLayer(const Mlp::Layer& layer)
        : width(roundedUp(layer.units, lanes))
        , fromHidden(layer.fromHidden, layer.units)
        , fromEncoding(layer.fromEncoding, layer.units)
        , hasRelu(layer.hasRelu)
    {
        std::fill_n(bias.reserve(width), width, 0.0F);
        std::ranges::copy(layer.bias, bias.data());
    }

    std::size_t width;
    PackedMatrix fromHidden;
    PackedMatrix fromEncoding;
    AlignedBuffer<float> bias;
    bool hasRelu;
};

/// One thread's working memory.
struct Scratch {
    AlignedBuffer<float> terms;
    AlignedBuffer<float> termProducts;
    AlignedBuffer<float> zeros;
    std::array<AlignedBuffer<float>, 2> units;
    LiveInputs live;
};

class PackedNetwork : public MlpKernel {
public:
    explicit PackedNetwork(const Mlp& network)
        : m_encodingSize(network.encoding.size())
    {
        for (const Mlp::Layer& layer : network.layers)
            m_layers.emplace_back(layer);
    }

    Outputs run(const Batch& batch, int lastLayer) const override
    {
        thread_local Scratch scratch;
        const int rows = roundedUp(int(batch.points.size()), groupSize);
        const Rows terms = paddedTerms(batch, scratch);
        Rows in = {terms.values, 0};
        for (int index = 0; index <= lastLayer; ++index) {
            const PackedLayer& layer = m_layers[index];
            const Rows out{scratch.units[index % 2].reserve(rows * layer.width), layer.width};
            Rows start{layer.bias.data(), 0};
            if (layer.fromEncoding.inputs > 0) {
                sumTerms(batch, termProducts(batch, terms, layer, scratch), layer, out);
                start = out;
            }
            multiply({in, start, out, rows / groupSize, layer.hasRelu}, layer.fromHidden, scratch.live);
            in = out;
        }
        return {in.values, in.stride};
    }

private:
    int termRows(const Batch& batch) const
    {
        return roundedUp(int(batch.terms.size()) / m_encodingSize, groupSize);
    }

    Rows paddedTerms(const Batch& batch, Scratch& scratch) const
    {
        const std::size_t stride = roundedUp(m_encodingSize, lanes);
        const Rows terms{scratch.terms.reserve(termRows(batch) * stride), stride};
        std::fill_n(terms.values, termRows(batch) * stride, 0.0F);
        for (std::size_t term = 0; term < batch.terms.size() / m_encodingSize; ++term)
            std::copy_n(&batch.terms[term * m_encodingSize], m_encodingSize, terms[term]);
        return terms;
    }

    Rows termProducts(const Batch& batch, const Rows& terms, const PackedLayer& layer, Scratch& scratch) const
    {
        const Rows zeros{scratch.zeros.reserve(layer.width), 0};
        std::fill_n(zeros.values, layer.width, 0.0F);
        const Rows products{scratch.termProducts.reserve(termRows(batch) * layer.width), layer.width};
        multiply({terms, zeros, products, termRows(batch) / groupSize, false}, layer.fromEncoding,
                 scratch.live);
        return products;
    }

    /// The last point is repeated to fill its group.
    static void sumTerms(const Batch& batch, const Rows products, const PackedLayer& layer, const Rows out)
    {
        const Floats floats;
        const int count = int(batch.points.size());
        const float* bias = layer.bias.data();
        for (int row = 0; row < roundedUp(count, groupSize); ++row) {
            const auto [first, second, third] = batch.points[std::min(row, count - 1)];
            for (std::size_t unit = 0; unit < out.stride; unit += lanes) {
                const auto half = hn::Add(hn::Load(floats, products[first] + unit),
                                          hn::Load(floats, products[second] + unit));
                const auto rest =
                    hn::Add(hn::Load(floats, products[third] + unit), hn::Load(floats, bias + unit));
                hn::Store(hn::Add(half, rest), floats, out[row] + unit);
            }
        }
    }

    int m_encodingSize;
    std::vector<PackedLayer> m_layers;
};

} // namespace

const MlpKernel* newKernelOnTarget(const Mlp& network)
{
    return new PackedNetwork(network);
}

} // namespace tensorscope::nerf::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tensorscope::nerf {

HWY_EXPORT(newKernelOnTarget);

std::unique_ptr<const MlpKernel> compileKernel(const Mlp& network)
{
    return std::unique_ptr<const MlpKernel>(HWY_DYNAMIC_DISPATCH(newKernelOnTarget)(network));
}

} // namespace tensorscope::nerf
#endif
