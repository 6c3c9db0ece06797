#include "readers/formats/ply/PlyText.h"

#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"

#include <charconv>

namespace tensorscope {
namespace {

/// Lines mean nothing: a row's values may be parted by any white space.
class PlyWords {
public:
    explicit PlyWords(std::string_view text)
        : m_text(text)
    {
    }

    bool atEnd()
    {
        while (!m_text.empty() && isSpace(m_text.front()))
            m_text.remove_prefix(1);
        return m_text.empty();
    }

    /// Of the rows that are there.
    void convert(const PlyElement& element, const Task& task)
    {
        for (std::int64_t row = 0; row < element.rows && !element.properties.empty() && !atEnd(); ++row) {
            task.throwIfStopped();
            if (binary.size() > limits::inflatedBytes)
                throw Error(
                    Text::tr("its values are past the limit of %1").arg(byteSizeText(limits::inflatedBytes)));
            for (const PlyProperty& property : element.properties) {
                if (!convert(property)) {
                    throw Error(Text::tr("the file is damaged: in row %1, %2/%3 cannot be \"%4\"")
                                    .arg(groupedText(row), element.name, property.name,
                                         QString::fromUtf8(m_word.substr(0, 40))));
                }
            }
        }
    }

    QByteArray binary;

private:
    static bool isSpace(char character)
    {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    bool convert(const PlyProperty& property)
    {
        std::optional<double> length = 1;
        if (property.lengthType && !atEnd())
            length = convert(*property.lengthType);
        if (length.value_or(-1) < 0)
            return false;
        for (auto left = std::int64_t(*length); left > 0 && !atEnd(); --left) {
            if (!convert(property.dtype))
                return false;
        }
        return true;
    }

    /// Gives the next word's value; none if it is not of that type.
    std::optional<double> convert(DType dtype)
    {
        m_word = {m_text.begin(), std::ranges::find_if(m_text, isSpace)};
        m_text.remove_prefix(m_word.size());
        double value = 0;
        const char* const end = m_word.data() + m_word.size();
        const auto [stop, failure] =
            std::from_chars(m_word.data() + int(m_word.starts_with('+')), end, value);
        if (failure != std::errc() || stop != end)
            return std::nullopt;

        if (dtype == DType::Float64)
            append(value, sizeof(double));
        else if (dtype == DType::Float32)
            append(float(value), sizeof(float));
        else if (!appendInteger(value, dtype))
            return std::nullopt;
        return value;
    }

    /// It fits if its low bytes read back as the same.
    bool appendInteger(double value, DType dtype)
    {
        const std::int64_t integer = std::abs(value) < 1e10 ? std::int64_t(value) : 0;
        double stored = 0;
        decodeElements(dtype, reinterpret_cast<const std::byte*>(&integer), 1, &stored);
        append(integer, elementSize(dtype));
        return stored == value;
    }

    template <class T>
    void append(T value, qsizetype bytes)
    {
        static_assert(std::endian::native == std::endian::little);
        binary.append(reinterpret_cast<const char*>(&value), bytes);
    }

    std::string_view m_text;
    std::string_view m_word;
};

} // namespace

QByteArray binaryOfPlyText(const PlyHeader& header, const ByteRange& body, std::vector<Error>& problems,
                           const Task& task)
{
    const QByteArray text = body.readAll(limits::inflatedBytes);
    PlyWords words(viewOf(text));
    for (const PlyElement& element : header.elements)
        words.convert(element, task);
    if (!words.atEnd())
        problems.emplace_back(Text::tr("more text follows its last element, and is not read"));
    return words.binary;
}

} // namespace tensorscope
