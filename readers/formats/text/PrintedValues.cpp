#include "readers/formats/text/PrintedValues.h"

#include "model/core/Limits.h"
#include "model/tensor/Sources.h"

#include <QFloat16>

#include <fast_float/fast_float.h>

#include <charconv>

namespace tensorscope {
namespace {

using Outcome = PrintedValues::Outcome;

class ValuesParser {
public:
    ValuesParser(std::string_view text, std::size_t start, const Task& task)
        : m_whole(text)
        , m_rest(text.substr(start))
        , m_task(task)
    {
    }

    PrintedValues run()
    {
        skipSpace();
        const bool isRead = readItem(0);
        m_values.end = m_whole.size() - m_rest.size();
        if (m_values.count() == 0 && (m_isElided || !isRead))
            m_values.outcome = Outcome::Invalid;
        else if (m_isElided)
            m_values.outcome = Outcome::Elided;
        else if (!isRead)
            m_values.outcome = isAtUnfinishedEnd() ? Outcome::CutOff : Outcome::Invalid;
        else
            m_values.outcome = m_isRagged ? Outcome::Ragged : Outcome::Whole;
        return std::move(m_values);
    }

private:
    bool isAtUnfinishedEnd() const
    {
        return m_rest.size() < 4 && m_rest.find_first_not_of("+-.eE\r\n") == std::string_view::npos;
    }

    bool skip(std::string_view word)
    {
        const bool isThere = m_rest.starts_with(word);
        m_rest.remove_prefix(isThere ? word.size() : 0);
        return isThere;
    }

    void skipSpace()
    {
        while (skip(" ") || skip("\n") || skip("\r") || skip("\t") || skip("\u00a0")) { }
    }

    bool readItem(std::size_t depth)
    {
        // One level past the limit is read, so that the tensor is refused rather than taken for a shallower
        // one.
        if (skip("["))
            return depth <= limits::rank && readList(depth);
        m_isRagged |= depth != m_values.shape.size();
        m_valueDepth = depth;
        return skip("np.") ? readNumpyScalar() : readTruth() || readString() || readNumber();
    }

    /// `True_`, `float32(0.5)`, `longdouble('0.5')`
    bool readNumpyScalar()
    {
        if (readTruth())
            return closeScalar(DType::Bool, "_");
        const std::string_view name = m_rest.substr(0, m_rest.substr(0, 16).find('('));
        if (!skip(name) || !skip("("))
            return false;
        if (name == "str_" || name == "bytes_")
            return readString() && closeScalar(DType::String, ")");
        if (name == "longdouble")
            return skip("'") && readNumber() && closeScalar(DType::Float64, "')");
        const std::optional<DType> dtype = dtypeNamed(QString::fromLatin1(name.data(), std::ssize(name)));
        return dtype && readNumber() && closeScalar(*dtype, ")");
    }

    bool closeScalar(DType dtype, std::string_view ending)
    {
        if (m_values.ownDtype.value_or(dtype) == dtype) {
            m_values.ownDtype = dtype;
            ++m_values.ownDtypeCount;
        }
        return skip(ending);
    }

    bool readList(std::size_t depth)
    {
        m_task.throwIfStopped();
        m_isRagged |= m_valueDepth && depth >= *m_valueDepth;
        if (m_values.shape.size() == depth)
            m_values.shape.push_back(unknownSize);
        std::int64_t count = 0;
        for (skipSpace(); !skip("]"); ++count) {
            if (skip("...") || skip("\u2026"))
                m_isElided = true;
            else if (!readItem(depth + 1))
                return false;
            skipSpace();
            m_values.hasCommas |= skip(",");
            skipSpace();
        }
        m_isRagged |= m_values.shape[depth] != unknownSize && m_values.shape[depth] != count;
        m_values.shape[depth] = count;
        return true;
    }

    bool readTruth()
    {
        const bool isTrue = skip("True") || skip("true");
        if (!isTrue && !skip("False") && !skip("false"))
            return false;
        m_values.numbers.push_back(isTrue ? 1 : 0);
        return m_values.strings.isEmpty();
    }

    bool readString()
    {
        const std::size_t start = m_rest.starts_with('b') ? 1 : 0;
        const char quote = m_rest.size() > start ? m_rest[start] : '\0';
        if ((quote != '\'' && quote != '"') || !m_values.numbers.empty())
            return false;
        QByteArray string;
        m_rest.remove_prefix(start + 1);
        while (!m_rest.empty() && m_rest.front() != quote && m_rest.front() != '\n')
            string += takeCharacter();
        m_values.strings << string;
        return skip({&quote, 1});
    }

    char takeCharacter()
    {
        if (std::uint8_t code = 0; m_rest.size() > 3 && skip("\\x")) {
            m_rest.remove_prefix(std::from_chars(m_rest.data(), m_rest.data() + 2, code, 16).ptr
                                 - m_rest.data());
            return char(code);
        }
        const bool isEscaped = m_rest.size() > 1 && skip("\\");
        const char character = m_rest.front();
        m_rest.remove_prefix(1);
        return isEscaped && character == 'n' ? '\n' : isEscaped && character == 't' ? '\t' : character;
    }

    std::optional<long double> takeNumber()
    {
        const bool isNegative = skip("-") || skip("\u2212");
        if (!isNegative)
            skip("+");
        const char* const last = m_rest.data() + m_rest.size();
        double number = 0;
        const auto parsed = fast_float::from_chars(m_rest.data(), last, number);
        if (parsed.ec == std::errc::invalid_argument || m_rest.starts_with('-'))
            return std::nullopt;
        std::uint64_t integer = 0;
        const auto whole = std::from_chars(m_rest.data(), last, integer);
        const bool isInteger = whole.ec == std::errc() && whole.ptr == parsed.ptr;
        m_values.hasFractions |= !isInteger;
        m_rest.remove_prefix(parsed.ptr - m_rest.data());
        const long double size = isInteger ? static_cast<long double>(integer) : number;
        return isNegative ? -size : size;
    }

    bool readNumber()
    {
        std::optional<long double> real = takeNumber();
        if (!real || !m_values.strings.isEmpty())
            return false;
        if (skip("j"))
            addImaginaryPart(std::exchange(*real, 0));
        else
            readImaginaryPart();
        // `1.2.3` and `12abc` are no numbers.
        if (!m_rest.empty()
            && std::string_view(" \t\r\n,])>'\xc2").find(m_rest.front()) == std::string_view::npos)
            return false;
        m_values.numbers.push_back(*real);
        m_values.hasOnlyTruths = false;
        return true;
    }

    /// NumPy pads between the parts: `1.  +2.5j`.
    void readImaginaryPart()
    {
        const std::string_view before = m_rest;
        while (skip(" ")) { }
        const bool hasSign = m_rest.starts_with('+') || m_rest.starts_with('-');
        const std::optional<long double> part = hasSign ? takeNumber() : std::nullopt;
        if (part && skip("j"))
            addImaginaryPart(*part);
        else
            m_rest = before;
    }

    void addImaginaryPart(long double part)
    {
        m_values.imaginaryParts.resize(m_values.numbers.size());
        m_values.imaginaryParts.push_back(double(part));
    }

    std::string_view m_whole;
    std::string_view m_rest;
    const Task& m_task;
    PrintedValues m_values;
    std::optional<std::size_t> m_valueDepth;
    bool m_isElided = false;
    bool m_isRagged = false;
};

template <class T>
void appendBytes(QByteArray& bytes, T value, int size = sizeof(T))
{
    bytes.append(reinterpret_cast<const char*>(&value), size);
}

/// Rounds to the nearest value of the type, which is the one that was printed.
void appendElement(QByteArray& bytes, DType dtype, long double value)
{
    if (isInteger(dtype)) {
        const long double fitting = std::isnan(value) ? 0 : std::clamp(value, -0x1p63L, 0x1p64L - 1);
        appendBytes(bytes, fitting < 0 ? std::uint64_t(std::int64_t(fitting)) : std::uint64_t(fitting),
                    elementSize(dtype));
    } else if (dtype == DType::Float16) {
        appendBytes(bytes, qfloat16(float(value)));
    } else if (dtype == DType::BFloat16) {
        const auto bits = std::bit_cast<std::uint32_t>(float(value));
        appendBytes(bytes, std::uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16));
    } else if (dtype == DType::Float32 || dtype == DType::Complex64) {
        appendBytes(bytes, float(value));
    } else {
        appendBytes(bytes, double(value));
    }
}

DType impliedDtype(const PrintedValues& values)
{
    if (!values.imaginaryParts.empty())
        return DType::Complex128;
    if (values.numbers.empty() || values.hasFractions)
        return DType::Float64;
    if (values.hasOnlyTruths)
        return DType::Bool;
    return std::ranges::max(values.numbers) < 0x1p63L ? DType::Int64 : DType::UInt64;
}

} // namespace

Tensor PrintedValues::tensor(std::optional<DType> dtype, const Shape& statedShape) const
{
    if (elementCount(statedShape) != count())
        throw Error(Text::tr("%1 values do not fill the shape %2").arg(count()).arg(shapeText(statedShape)));
    if (!strings.isEmpty() || (dtype == DType::String && count() == 0))
        return stringTensor(statedShape, strings);

    if (!dtype && ownDtypeCount == count())
        dtype = ownDtype;
    // A quantized tensor states an integer type, and prints the values that those stand for.
    const bool isUsable = dtype && *dtype != DType::String && !(isInteger(*dtype) && hasFractions)
                       && (isInteger(*dtype) || elementSize(*dtype) > 1)
                       && (isComplex(*dtype) || imaginaryParts.empty());
    const DType type = isUsable ? *dtype : impliedDtype(*this);
    QByteArray bytes;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        appendElement(bytes, type, numbers[index]);
        if (isComplex(type))
            appendElement(bytes, type, index < imaginaryParts.size() ? imaginaryParts[index] : 0);
    }
    return denseTensor(type, statedShape, ByteRange(bytes));
}

PrintedValues readPrintedValues(std::string_view text, std::size_t start, const Task& task)
{
    return ValuesParser(text, start, task).run();
}

} // namespace tensorscope
