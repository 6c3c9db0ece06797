#include "model/compare/Measuring.h"

#include "model/core/Parallel.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace tensorscope {
namespace {

/// A block of each tensor stays in a core's own cache between the read and the sums.
constexpr std::int64_t blockBytes = 1 << 17;
constexpr std::int64_t scatteredBlockBytes = 1 << 22;
constexpr std::int64_t shortestStripe = 1 << 22;
constexpr std::int64_t mostMeasuredStripes = 256;

/// One core's piece of work on a pair.
struct Stripe {
    std::size_t pair;
    std::int64_t first;
    std::int64_t count;
    bool verifies;
};

struct PairProgress {
    std::size_t firstStripe = 0;
    std::size_t stripes = 0;
    std::size_t finished = 0;
};

/// Reads a tensor as real numbers. If either side is complex, each value gives two, a real one's second being
/// 0.
class BlockReader {
public:
    BlockReader(const Tensor& tensor, bool asComplex, std::int64_t capacity)
        : m_tensor(tensor)
        , m_isWidened(asComplex && !isComplex(tensor.dtype()))
        , m_buffer(hwy::AllocateAligned<std::byte>(
              capacity * (m_isWidened ? elementSize(DType::Complex128) : elementSize(tensor.dtype()))))
    {
        if (!m_buffer)
            throw std::bad_alloc();
    }

    Elements read(std::int64_t first, std::int64_t count)
    {
        if (m_isWidened) {
            auto* values = reinterpret_cast<double*>(m_buffer.get());
            m_tensor.readValues(first, count, values);
            for (std::int64_t index = count - 1; index >= 0; --index) {
                values[2 * index] = values[index];
                values[2 * index + 1] = 0;
            }
            return {DType::Float64, m_buffer.get()};
        }
        m_tensor.readRun(first, count, m_buffer.get());
        if (isComplex(m_tensor.dtype()))
            return {m_tensor.dtype() == DType::Complex64 ? DType::Float32 : DType::Float64, m_buffer.get()};
        return {m_tensor.dtype(), m_buffer.get()};
    }

private:
    const Tensor& m_tensor;
    bool m_isWidened;
    hwy::AlignedFreeUniquePtr<std::byte[]> m_buffer;
};

Difference measureStrings(const TensorPair& pair)
{
    Difference result;
    result.count = pair.a.size();
    if (pair.a.isNumeric() || pair.b.isNumeric()) {
        result.changed = result.count;
        return result;
    }
    const QByteArrayList a = pair.a.readStrings();
    const QByteArrayList b = pair.b.readStrings();
    for (qsizetype index = 0; index < a.size(); ++index)
        result.changed += a[index] != b[index];
    return result;
}

Difference measureStripe(const TensorPair& pair, const Stripe& stripe, const Tolerance& tolerance,
                         const Task& task)
{
    if (stripe.verifies) {
        pair.a.source()->verify(task);
        pair.b.source()->verify(task);
    }
    if (stripe.count == 0)
        return {};
    if (!pair.a.isNumeric() || !pair.b.isNumeric())
        return measureStrings(pair);

    const int widest = std::max(elementSize(pair.a.dtype()), elementSize(pair.b.dtype()));
    const std::int64_t block =
        std::min(stripe.count, (pair.isScattered ? scatteredBlockBytes : blockBytes) / widest);
    const bool asComplex = isComplex(pair.a.dtype()) || isComplex(pair.b.dtype());
    const int parts = asComplex ? 2 : 1;
    BlockReader a(pair.a, asComplex, block);
    BlockReader b(pair.b, asComplex, block);

    Difference result;
    const std::int64_t end = stripe.first + stripe.count;
    for (std::int64_t first = stripe.first; first < end; first += block) {
        task.throwIfStopped();
        const std::int64_t count = std::min(block, end - first);
        addElements(result, a.read(first, count), b.read(first, count), first * parts, count * parts,
                    tolerance);
    }
    for (std::optional<std::int64_t>* place : {&result.largestAt, &result.brokenAt}) {
        if (*place)
            **place /= parts;
    }
    return result;
}

void appendStripes(std::vector<Stripe>& stripes, std::size_t index, const TensorPair& pair)
{
    const std::int64_t size = pair.a.size();
    const bool canSplit = pair.a.isNumeric() && pair.b.isNumeric() && pair.a.source()->hasRandomAccess()
                       && pair.b.source()->hasRandomAccess();
    if (!canSplit || size <= shortestStripe) {
        stripes.push_back({index, 0, size, true});
        return;
    }
    // The checksums get a stripe of their own, so that no other core waits for them.
    stripes.push_back({index, 0, 0, true});
    const std::int64_t length = shortestStripe * (1 + size / (shortestStripe * mostMeasuredStripes));
    for (std::int64_t first = 0; first < size; first += length)
        stripes.push_back({index, first, std::min(length, size - first), false});
}

Result<Difference> joinStripes(std::span<const Result<Difference>> results)
{
    Difference total;
    for (const Result<Difference>& result : results) {
        if (!result)
            return result;
        total.merge(*result);
    }
    return total;
}

void requireOneShape(const Tensor& a, const Tensor& b)
{
    if (a.shape() != b.shape())
        throw Error(
            Text::tr("the shapes differ: %1 against %2").arg(shapeText(a.shape()), shapeText(b.shape())));
}

/// Subtracts as `Wide`, which holds both sides exactly, and gives doubles.
template <class Wide>
class DifferenceSource : public TensorSource {
public:
    DifferenceSource(Tensor a, Tensor b)
        : m_a(std::move(a))
        , m_b(std::move(b))
    {
    }

    void readRun(std::int64_t first, std::int64_t count, std::byte* out) const override
    {
        constexpr std::int64_t batch = 1 << 16;
        std::vector<Wide> a;
        std::vector<Wide> b;
        for (std::int64_t done = 0; done < count; done += batch) {
            a.resize(std::min(batch, count - done));
            b.resize(a.size());
            m_a.readValues(first + done, std::ssize(a), a.data());
            m_b.readValues(first + done, std::ssize(b), b.data());
            subtract(a, b, out + done * sizeof(double));
        }
    }

    void readRegion(const Shape& shape, int elementBytes, const Region& region, std::byte* out) const override
    {
        if (shape != m_a.shape())
            return TensorSource::readRegion(shape, elementBytes, region, out);
        subtract(m_a.readValues<Wide>(region), m_b.readValues<Wide>(region), out);
    }

    bool hasRandomAccess() const override
    {
        return m_a.source()->hasRandomAccess() && m_b.source()->hasRandomAccess();
    }

    void verify(const Task& task) const override
    {
        m_a.source()->verify(task);
        m_b.source()->verify(task);
    }

private:
    static void subtract(const std::vector<Wide>& a, const std::vector<Wide>& b, std::byte* out)
    {
        for (std::size_t index = 0; index < a.size(); ++index) {
            // The -inf of a mask has not changed if it is on both sides.
            const double change = a[index] == b[index] ? 0 : double(b[index] - a[index]);
            std::memcpy(out + index * sizeof change, &change, sizeof change);
        }
    }

    Tensor m_a;
    Tensor m_b;
};

} // namespace

void measureAll(std::span<const TensorPair> pairs, const Tolerance& tolerance, const Task& task,
                const Measured& measured)
{
    std::vector<Stripe> stripes;
    std::vector<PairProgress> progress(pairs.size());
    double elements = 0;
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        requireOneShape(pairs[index].a, pairs[index].b);
        progress[index].firstStripe = stripes.size();
        appendStripes(stripes, index, pairs[index]);
        progress[index].stripes = stripes.size() - progress[index].firstStripe;
        elements += double(pairs[index].a.size());
    }

    const Task quiet = task.quiet();
    std::vector<Result<Difference>> results(stripes.size());
    std::mutex mutex;
    double elementsDone = 0;
    parallelFor(std::ssize(stripes), quiet, [&](std::int64_t index) {
        const Stripe& stripe = stripes[index];
        results[index] = attempt([&] { return measureStripe(pairs[stripe.pair], stripe, tolerance, quiet); });
        if (!results[index] && results[index].error().kind() == Error::Kind::Changed)
            throw Error(results[index].error());

        const std::scoped_lock lock(mutex);
        elementsDone += double(stripe.count);
        task.report(elementsDone, elements);
        PairProgress& pair = progress[stripe.pair];
        if (++pair.finished == pair.stripes)
            measured(stripe.pair, joinStripes(std::span(results).subspan(pair.firstStripe, pair.stripes)));
    });
}

Difference measure(const Tensor& a, const Tensor& b, const Tolerance& tolerance, const Task& task)
{
    const TensorPair pair{a, b};
    Difference difference;
    measureAll({&pair, 1}, tolerance, task, [&](std::size_t, const Result<Difference>& result) {
        if (!result)
            throw Error(result.error());
        difference = *result;
    });
    return difference;
}

Tensor differenceTensor(const Tensor& a, const Tensor& b)
{
    requireOneShape(a, b);
    if (!a.isNumeric() || !b.isNumeric())
        throw Error(Text::tr("the tensor holds strings, not numbers"));
    if (isInteger(a.dtype()) && isInteger(b.dtype()) && !fitsFloat(a.dtype()))
        return {DType::Float64, a.shape(), std::make_shared<DifferenceSource<long double>>(a, b)};
    return {DType::Float64, a.shape(), std::make_shared<DifferenceSource<double>>(a, b)};
}

} // namespace tensorscope
