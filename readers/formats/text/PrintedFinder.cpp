#include "readers/formats/text/PrintedFinder.h"

#include "readers/formats/text/PrintedLibtorch.h"

namespace tensorscope {
namespace {

constexpr auto nowhere = std::string_view::npos;
/// What a repr says beside its values is no longer than this.
constexpr std::size_t longestNotes = 400;

bool endsInName(std::string_view text)
{
    return !text.empty()
        && (text.back() == '_' || QChar::isLetterOrNumber(char32_t(std::uint8_t(text.back()))));
}

/// Logs are full of other brackets: `[12] loss`, `[1, 2000] loss`, `x[0, 1]`, `Size([2, 3])`, `['a', 'b']`.
bool isBareTensor(const PrintedValues& values, std::string_view before, std::string_view after)
{
    const bool startsLine = before.empty() || before.back() == '\n' || before.back() == '\r';
    after = after.substr(0, longestNotes);
    after = after.substr(0, after.find_first_of("\r\n"));
    const bool endsLine = after.find_first_not_of(" \t") == nowhere;
    const bool isLineOfTensors = endsLine || after.find_first_of("[(") != nowhere;
    const bool isIndex = endsInName(before) || before.ends_with(']') || before.ends_with(')');
    const bool isArgument = before.ends_with('(') && endsInName(before.substr(0, before.size() - 1));

    if (!values.strings.isEmpty())
        return values.outcome != PrintedValues::Outcome::Invalid && values.count() > 1 && !values.hasCommas;
    // One that other text interrupts is kept too, so that it is reported.
    if (values.outcome == PrintedValues::Outcome::Invalid)
        return (values.count() > 1 || (values.hasFractions && values.hasCommas)) && !isIndex && !isArgument;
    if (values.count() == 0)
        return startsLine && endsLine;
    if (values.shape.size() > 1 || (values.count() > 1 && !values.hasCommas))
        return true;
    if (isIndex || isArgument)
        return false;
    if (values.count() > 1)
        return !startsLine || isLineOfTensors || values.count() > 2 || values.hasFractions;
    return endsLine || (values.hasFractions && (!startsLine || isLineOfTensors));
}

} // namespace

PrintedFinder::PrintedFinder(std::string_view text, Task task)
    : m_text(text)
    , m_task(std::move(task))
{
}

std::optional<Printed> PrintedFinder::next()
{
    while ((m_position = m_text.find_first_of("[(<", m_position)) != nowhere) {
        m_task.throwIfStopped();
        const std::size_t at = m_position++;
        std::optional<Printed> found = m_text[at] == '[' ? bracketAt(at)
                                     : m_text[at] == '(' ? callAt(at)
                                                         : reprAt(at);
        if (found) {
            m_end = found->values.end;
            return found;
        }
    }
    return std::nullopt;
}

/// `array(…)`, `tensor(…, dtype=…)`, `tf.Tensor(…, shape=…, dtype=…)`, `np.float32(…)`
std::optional<Printed> PrintedFinder::callAt(std::size_t bracket)
{
    constexpr std::size_t longestScalarType = 13;
    const std::size_t near = bracket - std::min(bracket, longestScalarType);
    if (const std::size_t at = m_text.substr(near, bracket - near).rfind("np."); at != nowhere) {
        Printed scalar{near + at, true, readPrintedValues(m_text, near + at, m_task)};
        const PrintedValues& values = scalar.values;
        if (values.outcome == PrintedValues::Outcome::Whole && values.end > bracket
            && values.strings.isEmpty()) {
            m_position = values.end;
            return scalar;
        }
    }
    for (const std::string_view word : {"tf.Tensor", "DeviceArray", "array", "Array", "tensor", "matrix"}) {
        if (!m_text.substr(0, bracket).ends_with(word))
            continue;
        // In `torch.tensor(x)` it is source code, as in a traceback.
        const std::size_t start = bracket - word.size();
        const char before = start > 0 ? m_text[start - 1] : ' ';
        const bool isCode = word != "tf.Tensor"
                         && (before == '.' || before == '_' || QChar::isLetter(char32_t(before & 0x7f)));
        return isCode ? std::nullopt : markedAt(start, bracket + 1, {});
    }
    return std::nullopt;
}

/// `<tf.Tensor: shape=…, dtype=…, numpy=…>`, `<tf.Variable 'name' … numpy=…>`, and Keras 3's `<Variable …
/// value=…>`
std::optional<Printed> PrintedFinder::reprAt(std::size_t start)
{
    const std::string_view head = m_text.substr(start, longestNotes);
    const std::string_view key = head.starts_with("<Variable ") ? "value=" : "numpy=";
    const std::size_t keyAt =
        head.starts_with("<tf.") || head.starts_with("<Variable ") ? head.find(key) : nowhere;
    if (keyAt == nowhere || head.find('>') < keyAt)
        return std::nullopt;
    const std::size_t wrapperAt = std::min(head.find_first_not_of(" \r\n", keyAt + key.size()), head.size());
    const std::string_view wrapper = "array(";
    return markedAt(start,
                    start + wrapperAt + (head.substr(wrapperAt).starts_with(wrapper) ? wrapper.size() : 0),
                    head.substr(0, keyAt));
}

std::optional<Printed> PrintedFinder::markedAt(std::size_t start, std::size_t valuesAt,
                                               std::string_view notes)
{
    Printed printed{start, true, readPrintedValues(m_text, valuesAt, m_task), std::string(notes)};
    if (printed.values.count() > 0 || printed.values.outcome != PrintedValues::Outcome::Invalid)
        m_position = printed.values.end;
    if (printed.values.outcome == PrintedValues::Outcome::Invalid && printed.values.count() == 0)
        return std::nullopt;
    int depth = 1;
    for (const char character : m_text.substr(m_position, notes.empty() ? longestNotes : 0)) {
        depth += int(character == '(') - int(character == ')');
        if (depth == 0)
            break;
        printed.notes += character;
    }
    return printed;
}

std::optional<Printed> PrintedFinder::bracketAt(std::size_t start)
{
    if (std::optional<Printed> printed = libtorchEndingAt(m_text, std::min(m_end, start), start, m_task)) {
        m_position = printed->values.end;
        return printed;
    }
    Printed printed{start, false, readPrintedValues(m_text, start, m_task)};
    const PrintedValues& values = printed.values;
    if (values.count() > 0)
        m_position = values.end;
    printed.isMarked = values.ownDtype.has_value();
    if (printed.isMarked || isBareTensor(values, m_text.substr(0, start), m_text.substr(values.end)))
        return printed;
    return std::nullopt;
}

} // namespace tensorscope
