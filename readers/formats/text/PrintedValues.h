#pragma once

#include "model/tensor/Tensor.h"

#include <string_view>

namespace tensorscope {

/// The values of one printed tensor: `[[1 2] [3 4]]`, with or without commas, or a bare scalar.
struct PrintedValues {
    enum class Outcome {
        Whole,
        Elided, ///< It has `...` in place of some values.
        CutOff, ///< The text ends inside it.
        Ragged,
        Unfilled, ///< The values that its stated shape needs are not all there.
        RealPartsOnly,
        Invalid, ///< It is something else.
    };

    Outcome outcome = Outcome::Invalid;
    /// Where reading stopped.
    std::size_t end = 0;
    /// As the brackets give it.
    Shape shape;
    bool hasCommas = false;
    /// What the values say of themselves, as NumPy 2's `np.float32(0.5)` does, and how many of them say it.
    std::optional<DType> ownDtype;
    std::int64_t ownDtypeCount = 0;

    /// A long double holds every 64-bit integer.
    std::vector<long double> numbers;
    /// As many as `numbers`, once any is complex.
    std::vector<double> imaginaryParts;
    QByteArrayList strings;
    bool hasFractions = false;
    bool hasOnlyTruths = true;

    std::int64_t count() const { return std::ssize(numbers) + strings.size(); }
    /// With no dtype given, it is their own, or what the way of writing tells: bool, int64 or float64.
    Tensor tensor(std::optional<DType> dtype, const Shape& statedShape) const;
};

PrintedValues readPrintedValues(std::string_view text, std::size_t start, const Task& task);

} // namespace tensorscope
