#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/text/PrintedValues.h"
#include "readers/text/TextFile.h"
#include "readers/text/TextFormats.h"
#include "readers/weights/Salvage.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

constexpr auto nowhere = std::string_view::npos;
/// What a repr says beside its values is no longer than this.
constexpr std::size_t longestNotes = 400;

/// Colour codes hold an unmatched `[`.
QByteArray withoutColours(const QByteArray& text)
{
    if (!text.contains('\x1b'))
        return text;
    QByteArray plain;
    for (qsizetype position = 0; position < text.size(); ++position) {
        if (text[position] != '\x1b')
            plain += text[position];
        else
            for (position += 2; position < text.size() && text[position] < '@' && text[position] >= ' ';)
                ++position;
    }
    return plain;
}

struct Printed {
    /// Where its marker or first bracket is.
    std::size_t start = 0;
    /// Whether a framework's own word, such as `tensor(`, announces it.
    bool isMarked = false;
    PrintedValues values;
    /// What its repr says before and after the values.
    std::string notes;
};

class PrintedFinder {
public:
    PrintedFinder(std::string_view text, Task task)
        : m_text(text)
        , m_task(std::move(task))
    {
    }

    std::optional<Printed> next()
    {
        while ((m_position = m_text.find_first_of("[(<", m_position)) != nowhere) {
            m_task.throwIfStopped();
            const std::size_t at = m_position++;
            std::optional<Printed> found = m_text[at] == '[' ? bareAt(at)
                                         : m_text[at] == '(' ? callAt(at)
                                                             : reprAt(at);
            if (found)
                return found;
        }
        return std::nullopt;
    }

private:
    /// `array(…)`, `tensor(…, dtype=…)`, `tf.Tensor(…, shape=…, dtype=…)`
    std::optional<Printed> callAt(std::size_t bracket)
    {
        for (const std::string_view word :
             {"tf.Tensor", "DeviceArray", "array", "Array", "tensor", "matrix"}) {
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
    std::optional<Printed> reprAt(std::size_t start)
    {
        const std::string_view head = m_text.substr(start, longestNotes);
        const std::string_view key = head.starts_with("<Variable ") ? "value=" : "numpy=";
        const std::size_t keyAt =
            head.starts_with("<tf.") || head.starts_with("<Variable ") ? head.find(key) : nowhere;
        if (keyAt == nowhere || head.find('>') < keyAt)
            return std::nullopt;
        const std::size_t wrapperAt =
            std::min(head.find_first_not_of(" \r\n", keyAt + key.size()), head.size());
        const std::string_view wrapper = head.substr(wrapperAt);
        const bool isWrapped =
            (wrapper.starts_with("array(") || wrapper.starts_with("np.")) && wrapper.find('(') != nowhere;
        return markedAt(start, start + wrapperAt + (isWrapped ? wrapper.find('(') + 1 : 0),
                        head.substr(0, keyAt));
    }

    std::optional<Printed> markedAt(std::size_t start, std::size_t valuesAt, std::string_view notes)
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

    /// Logs are full of other brackets: `[12] loss`, `[3/10]`, `x[0]`, `['a', 'b']`.
    std::optional<Printed> bareAt(std::size_t start)
    {
        Printed printed{start, false, readPrintedValues(m_text, start, m_task)};
        const PrintedValues& values = printed.values;
        if (values.count() > 0)
            m_position = values.end;
        const char before = start > 0 ? m_text[start - 1] : '\n';
        const std::size_t after = m_text.find_first_not_of(" \t", values.end);
        const bool endsLine = after == nowhere || m_text[after] == '\n' || m_text[after] == '\r';
        const bool standsAlone = endsLine && (before == '\n' || before == '\r');
        const bool isList = values.count() > 1 && (endsLine || !values.hasCommas)
                         && std::string_view(" :=\t").find(before) != nowhere;
        const bool isTensor =
            standsAlone || isList || values.shape.size() > 1 || (values.count() > 1 && !values.hasCommas);
        if (values.outcome == PrintedValues::Outcome::Invalid || values.numbers.empty() || !isTensor)
            return std::nullopt;
        return printed;
    }

    std::string_view m_text;
    Task m_task;
    std::size_t m_position = 0;
};

Tensor tensorOfPrinted(const Printed& printed)
{
    static const QRegularExpression dtypeNote(R"(dtype=(?:torch\.|tf\.|np\.)?(\w+))");
    static const QRegularExpression shapeNote(R"((?:shape|size)=\(([\d, ]*)\))");

    switch (printed.values.outcome) {
    case PrintedValues::Outcome::Elided:
        throw Error(
            Text::tr("values were left out (\"...\") when it was printed; print them all with "
                     "np.set_printoptions(threshold=sys.maxsize), torch.set_printoptions(profile=\"full\") "
                     "or tf.print(x, summarize=-1)"));
    case PrintedValues::Outcome::CutOff:
        throw Error::unfinished(Text::tr("it is truncated: the text ends before its last bracket"));
    case PrintedValues::Outcome::Ragged:
        throw Error(Text::tr("its rows differ in length"));
    case PrintedValues::Outcome::Invalid:
        throw Error(Text::tr("other text interrupts its values"));
    case PrintedValues::Outcome::Whole:
        break;
    }
    const QString notes = textFromBytes(printed.notes);
    Shape shape = printed.values.shape;
    if (const QRegularExpressionMatch stated = shapeNote.match(notes); stated.hasMatch()) {
        shape.clear();
        for (const QString& size : stated.captured(1).remove(' ').split(',', Qt::SkipEmptyParts))
            shape.push_back(parseInteger(size).value_or(-1));
    }
    return printed.values.tensor(dtypeNamed(dtypeNote.match(notes).captured(1)), shape);
}

/// A variable's name, or the words before it on its line: `hidden` of `hidden: tensor(…)`.
QString labelOfPrinted(const Printed& printed, std::string_view text)
{
    constexpr std::size_t longest = 80;
    static const QRegularExpression variable(R"(^<tf\.Variable '([^']*)'|^<Variable path=([^,]*))");
    static const QRegularExpression words(R"((\w[\w ./-]*?)['"]?\s*[:=]?\s*$)");
    if (const QRegularExpressionMatch named = variable.match(textFromBytes(printed.notes)); named.hasMatch())
        return named.captured(named.lastCapturedIndex());
    std::string_view before =
        text.substr(0, printed.start).substr(printed.start - std::min(printed.start, longest));
    before.remove_prefix(before.find_last_of("\r\n") + 1);
    return words.match(textFromBytes(before)).captured(1);
}

Catalog scanPrinted(const Probe& probe, const Task& task)
{
    constexpr std::size_t mostTensors = 500'000;
    const QByteArray bytes = withoutColours(wholeText(probe));
    const std::string_view text = viewOf(bytes);
    std::vector<Printed> found;
    PrintedFinder finder(text, task);
    while (std::optional<Printed> printed = finder.next()) {
        found.push_back(std::move(*printed));
        if (found.size() > mostTensors)
            throw Error(Text::tr("it is past the limit of %1 printed tensors").arg(groupedText(mostTensors)));
    }
    // Where tensors announce themselves, a plain list is more likely a shape or a setting.
    if (std::ranges::any_of(found, &Printed::isMarked))
        std::erase_if(found, [](const Printed& printed) {
            return !printed.isMarked && printed.values.shape.size() < 2;
        });

    Catalog catalog;
    std::int64_t line = 1;
    for (std::size_t index = 0; index < found.size(); ++index) {
        const Printed& printed = found[index];
        const std::size_t counted = index > 0 ? found[index - 1].start : 0;
        line += std::ranges::count(text.substr(counted, printed.start - counted), '\n');
        const QString name = found.size() == 1 ? QString() : QString::number(index);
        if (const Result<Tensor> tensor = attempt([&] { return tensorOfPrinted(printed); })) {
            catalog.tensors.push_back(
                {.name = name, .tensor = *tensor, .label = labelOfPrinted(printed, text)});
        } else {
            const QString cause = Text::tr("the tensor at line %1 cannot be read: %2");
            noteProblem(catalog, Error(cause.arg(QString::number(line), tensor.error().cause()), {},
                                       tensor.error().kind()));
        }
    }
    if (catalog.tensors.empty())
        throw catalog.problems.empty() ? Error(Text::tr("it holds no printed tensor"))
                                       : catalog.problems.front();
    return catalog;
}

bool holdsPrinted(const Probe& probe)
{
    if (!encodingOf(probe.head))
        return false;
    if (!probe.isFoundInFolder) {
        // Text that is too long to search is claimed, so that the scan names the limit.
        return probe.bytes.size() > limits::inflatedBytes
            || PrintedFinder(viewOf(withoutColours(wholeText(probe))), {}).next().has_value();
    }
    // A console's log beside a run is not taken for its tensors, though it can be opened by itself.
    const QByteArray sample = textSample(probe).trimmed();
    const std::optional<Printed> first = PrintedFinder(viewOf(sample), {}).next();
    return first && first->start == 0 && first->values.count() > 1 && !probe.path.contains(u".json");
}

} // namespace

Format printedTensorsFormat()
{
    return {.name = Text::tr("printed tensors"),
            .globs = {"*.txt", "*.log", "*.out"},
            .recognises = holdsPrinted,
            .scan = scanPrinted,
            .kind = Part::Kind::Array};
}

} // namespace tensorscope
