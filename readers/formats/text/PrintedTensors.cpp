#include "model/core/Limits.h"
#include "model/core/Numbers.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/text/PrintedLibtorch.h"
#include "readers/formats/text/TextFormats.h"
#include "readers/formats/weights/UnreadableTensors.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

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
    case PrintedValues::Outcome::Unfilled:
        throw Error(
            Text::tr("the rows before it do not fill its shape, %1").arg(shapeText(printed.values.shape)));
    case PrintedValues::Outcome::RealPartsOnly:
        throw Error(
            Text::tr("libtorch prints only the real parts of complex values; print torch::view_as_real(x)"));
    case PrintedValues::Outcome::Invalid:
        throw Error(Text::tr("other text interrupts its values"));
    case PrintedValues::Outcome::Whole:
        break;
    }
    const QString notes = QString::fromUtf8(printed.notes);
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
    if (const QRegularExpressionMatch named = variable.match(QString::fromUtf8(printed.notes));
        named.hasMatch())
        return named.captured(named.lastCapturedIndex());
    std::string_view before =
        text.substr(0, printed.start).substr(printed.start - std::min(printed.start, longest));
    before.remove_prefix(before.find_last_of("\r\n") + 1);
    return words.match(QString::fromUtf8(before)).captured(1);
}

/// The tensors of a text, in order, and the lines between them that hold numbers and nothing else.
class PrintedList {
public:
    PrintedList(std::string_view text, Task task)
        : m_text(text)
        , m_task(std::move(task))
    {
        PrintedFinder finder(text, m_task);
        std::size_t end = 0;
        bool followsWhole = true;
        while (std::optional<Printed> printed = finder.next()) {
            const bool isWhole = printed->values.outcome == PrintedValues::Outcome::Whole;
            searchGap(end, std::max(end, printed->start), followsWhole && isWhole);
            end = printed->values.end;
            followsWhole = isWhole;
            add(std::move(*printed));
        }
        searchGap(end, text.size(), followsWhole);
    }

    std::vector<Printed> found;
    /// Between any two tensors, where the first such line begins that is no scalar.
    std::vector<std::size_t> strayRows;

private:
    void add(Printed printed)
    {
        constexpr std::size_t mostTensors = 500'000;
        found.push_back(std::move(printed));
        if (found.size() > mostTensors)
            throw Error(Text::tr("it is past the limit of %1 printed tensors").arg(groupedText(mostTensors)));
    }

    /// A number alone on its line is a scalar, unless it may be a piece of a broken tensor.
    void searchGap(std::size_t start, std::size_t end, bool isBetweenWhole)
    {
        const std::string_view gap = m_text.substr(start, end - start);
        std::optional<bool> holdsScalars;
        for (std::string_view rest = gap; !rest.empty();) {
            m_task.throwIfStopped();
            const std::string_view line = takeLine(rest);
            const std::string_view row = trimmed(line);
            const bool sharesLine =
                (start > 0 && line.data() == gap.data())
                || (end < m_text.size() && line.data() + line.size() == gap.data() + gap.size());
            const bool isTruth = row == "True" || row == "False" || row == "np.True_" || row == "np.False_";
            if (sharesLine
                || (!isTruth && row.find_first_not_of("0123456789+-.eEnaif \t,[]") != std::string_view::npos))
                continue;
            const std::size_t at = row.data() - m_text.data();
            PrintedValues values = readPrintedValues(m_text.substr(0, at + row.size()), at, m_task);
            if (values.count() == 0)
                continue;
            if (!holdsScalars)
                holdsScalars = isBetweenWhole && !showsLibtorch(gap);
            if (*holdsScalars && values.outcome == PrintedValues::Outcome::Whole
                && values.end == at + row.size())
                add({at, false, std::move(values)});
            else if (strayRows.empty() || strayRows.back() < start)
                strayRows.push_back(at);
        }
    }

    std::string_view m_text;
    Task m_task;
};

class LineCounter {
public:
    explicit LineCounter(std::string_view text)
        : m_text(text)
        , m_rest(text)
    {
    }

    /// From 1. Positions must come in order.
    std::int64_t lineAt(std::size_t position)
    {
        for (; !m_rest.empty() && m_text.size() - m_rest.size() <= position; ++m_line)
            takeLine(m_rest);
        return m_line;
    }

private:
    std::string_view m_text;
    std::string_view m_rest;
    std::int64_t m_line = 0;
};

Catalog scanPrinted(const Probe& probe, const Task& task)
{
    const QByteArray bytes = wholeText(probe.bytes);
    const std::string_view text = viewOf(bytes);
    const PrintedList list(text, task);
    const std::vector<Printed>& found = list.found;

    Catalog catalog;
    LineCounter lines(text);
    for (std::size_t index = 0; index < found.size(); ++index) {
        const Printed& printed = found[index];
        const QString name = found.size() == 1 ? QString() : QString::number(index);
        if (const Result<Tensor> tensor = attempt([&] { return tensorOfPrinted(printed); })) {
            catalog.tensors.push_back(
                {.name = name, .tensor = *tensor, .label = labelOfPrinted(printed, text)});
        } else {
            const QString cause = Text::tr("the tensor at line %1 cannot be read: %2");
            noteProblem(catalog,
                        Error(cause.arg(QString::number(lines.lineAt(printed.start)), tensor.error().cause()),
                              {}, tensor.error().kind()));
        }
    }
    lines = LineCounter(text);
    for (const std::size_t row : list.strayRows) {
        const QString cause =
            Text::tr("the numbers from line %1 on belong to no whole tensor, and were left out");
        noteProblem(catalog, Error(cause.arg(lines.lineAt(row))));
    }
    if (catalog.tensors.empty())
        throw catalog.problems.empty() ? Error(Text::tr("it holds no printed tensor"))
                                       : catalog.problems.front();
    return catalog;
}

bool holdsAnyPrinted(std::string_view text)
{
    return PrintedFinder(text).next() || showsLibtorch(text.substr(0, limits::mebibyte));
}

bool holdsPrinted(const Probe& probe)
{
    if (!isText(probe.head))
        return false;
    if (!probe.isFoundInFolder) {
        // Text that is too long to search is claimed, so that the scan names the limit.
        return probe.bytes.size() > limits::inflatedBytes || holdsAnyPrinted(viewOf(wholeText(probe.bytes)));
    }
    // A console's log beside a run is not taken for its tensors, though it can be opened by itself.
    const QByteArray sample = textSample(probe.bytes, probe.head).trimmed();
    if (probe.path().contains(u".json"))
        return false;
    const std::optional<Printed> first = PrintedFinder(viewOf(sample)).next();
    if (first && first->start == 0 && first->values.count() > 1)
        return true;
    // What passes for a matrix is nearly all numbers, and libtorch's ending may lie beyond the sample.
    return matrixFormat().recognises(probe)
        || showsLibtorch(viewOf(sample).substr(0, sample.indexOf('\n') + 1));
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
