#include "model/compare/Difference.h"

#include <algorithm>
#include <array>
#include <cmath>

// Three paths give the same answer. Floats go through the vector kernel as they are stored. What that
// cannot sum soundly is decoded to doubles for the second kernel, and the rest is taken one by one.
namespace tensorscope {
namespace {

constexpr std::int64_t decodedRun = 4 * kernelRun;

bool isWideInteger(DType dtype)
{
    return dtype == DType::Int64 || dtype == DType::UInt64;
}

template <class T>
void addNonfinite(Difference& total, T a, T b, std::int64_t index)
{
    total.nonfiniteA += !std::isfinite(a);
    total.nonfiniteB += !std::isfinite(b);
    total.newNonfinite += std::isfinite(a);
    if (a == b || (std::isnan(a) && std::isnan(b)))
        return;
    ++total.changed;
    if (!total.brokenAt)
        total.brokenAt = index;
}

template <class T>
void addOneByOne(Difference& total, const T* valuesA, const T* valuesB, std::int64_t first,
                 std::int64_t count, const Tolerance& tolerance)
{
    total.count += count;
    for (std::int64_t index = 0; index < count; ++index) {
        if (!std::isfinite(valuesA[index]) || !std::isfinite(valuesB[index])) {
            addNonfinite(total, valuesA[index], valuesB[index], first + index);
            continue;
        }
        const long double a = valuesA[index];
        const long double b = valuesB[index];
        const long double distance = std::abs(b - a);
        ++total.finite;
        total.changed += distance > tolerance.absolute + tolerance.relative * std::abs(a);
        total.aa += a * a;
        total.bb += b * b;
        total.ab += a * b;
        total.dd += distance * distance;
        if (distance > total.largest) {
            total.largest = distance;
            total.largestAt = first + index;
        }
    }
}

/// Whether no square overflowed, and none that matters was lost below `floor`.
bool areSound(const PairSums& sums, double floor)
{
    return std::isfinite(sums.aa + sums.bb + sums.dd) && sums.aa >= floor && sums.bb >= floor
        && (sums.dd >= floor || sums.largest == 0);
}

void addSums(Difference& total, const PairSums& sums, Elements a, Elements b, std::int64_t first,
             std::int64_t count)
{
    total.count += count;
    total.finite += count;
    total.changed += sums.changed;
    total.aa += sums.aa;
    total.bb += sums.bb;
    total.ab += sums.ab;
    total.dd += sums.dd;
    if (sums.largest <= total.largest)
        return;

    std::array<double, kernelRun> valuesA;
    std::array<double, kernelRun> valuesB;
    decodeElements(a.dtype, a.from(sums.largestRun).bytes, kernelRun, valuesA.data());
    decodeElements(b.dtype, b.from(sums.largestRun).bytes, kernelRun, valuesB.data());
    for (std::int64_t index = 0; index < kernelRun; ++index) {
        const double distance = std::abs(valuesB[index] - valuesA[index]);
        if (distance > total.largest) {
            total.largest = distance;
            total.largestAt = first + sums.largestRun + index;
        }
    }
}

/// T holds every value of both dtypes exactly. `count` is at most `decodedRun`.
template <class T>
void addDecoded(Difference& total, Elements a, Elements b, std::int64_t first, std::int64_t count,
                const Tolerance& tolerance)
{
    std::array<T, decodedRun> valuesA;
    std::array<T, decodedRun> valuesB;
    decodeElements(a.dtype, a.bytes, count, valuesA.data());
    decodeElements(b.dtype, b.bytes, count, valuesB.data());

    std::int64_t done = 0;
    if constexpr (std::is_same_v<T, double>) {
        const std::int64_t whole = count - count % kernelRun;
        const PairSums sums = sumDoublePairs(valuesA.data(), valuesB.data(), whole, tolerance);
        const bool canUnderflow = a.dtype == DType::Float64 || b.dtype == DType::Float64;
        if (areSound(sums, canUnderflow ? 1e-280 : 0)) {
            addSums(total, sums, a, b, first, whole);
            done = whole;
        }
    }
    addOneByOne(total, valuesA.data() + done, valuesB.data() + done, first + done, count - done, tolerance);
}

} // namespace

std::optional<double> Difference::maxAbs() const
{
    if (finite == 0 && changed > 0)
        return std::nullopt;
    return double(largest);
}

std::optional<double> Difference::relativeL2() const
{
    if (aa > 0)
        return double(std::sqrt(dd / aa));
    return dd == 0 && changed == 0 ? std::optional(0.0) : std::nullopt;
}

std::optional<double> Difference::cosine() const
{
    if (aa == 0 || bb == 0)
        return std::nullopt;
    if (dd == 0)
        return 1;
    const long double normA = std::sqrt(aa);
    const long double normB = std::sqrt(bb);
    // Near 1, the law of cosines keeps digits that the dot product has rounded away.
    const long double result = dd < aa / 100
                                 ? 1 - (dd - (normA - normB) * (normA - normB)) / (2 * normA * normB)
                                 : ab / (normA * normB);
    return std::clamp(double(result), -1.0, 1.0);
}

std::optional<double> Difference::growth() const
{
    return aa > 0 ? std::optional(double(std::sqrt(bb / aa))) : std::nullopt;
}

void Difference::merge(const Difference& later)
{
    count += later.count;
    finite += later.finite;
    changed += later.changed;
    nonfiniteA += later.nonfiniteA;
    nonfiniteB += later.nonfiniteB;
    newNonfinite += later.newNonfinite;
    aa += later.aa;
    bb += later.bb;
    ab += later.ab;
    dd += later.dd;
    if (later.largest > largest) {
        largest = later.largest;
        largestAt = later.largestAt;
    }
    if (!brokenAt)
        brokenAt = later.brokenAt;
}

void addElements(Difference& total, Elements a, Elements b, std::int64_t first, std::int64_t count,
                 const Tolerance& tolerance)
{
    std::int64_t done = 0;
    if (tolerance.isExact() && hasStoredKernel(a.dtype) && hasStoredKernel(b.dtype)) {
        const std::int64_t whole = count - count % kernelRun;
        const PairSums sums = sumStoredPairs(a.dtype, a.bytes, b.dtype, b.bytes, whole);
        if (areSound(sums, 1e-24)) {
            addSums(total, sums, a, b, first, whole);
            done = whole;
        }
    }

    const bool isWide = isWideInteger(a.dtype) || isWideInteger(b.dtype);
    const auto add = isWide ? addDecoded<long double> : addDecoded<double>;
    for (; done < count; done += decodedRun)
        add(total, a.from(done), b.from(done), first + done, std::min(decodedRun, count - done), tolerance);
}

} // namespace tensorscope
