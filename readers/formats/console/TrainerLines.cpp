#include "model/core/Numbers.h"
#include "readers/formats/console/ConsoleLines.h"

namespace tensorscope::console {
namespace {

void addRowAt(MetricRows& rows, std::int64_t step, const NamedNumbers& values)
{
    if (std::ranges::none_of(values, [](const auto& value) { return value.first == u"step"; }))
        rows.add("step", double(step));
    for (const auto& [name, value] : values)
        rows.add(name, value);
    rows.endRow();
}

} // namespace

void TrainerLines::add(const QString& line)
{
    // Bars for loading and tokenizing have a description in front.
    static const QRegularExpression bar(R"(^\d+%\|[^|]*\|\s*(\d+)/(\d+) \[)");
    // Version 5 quotes the numbers.
    static const QRegularExpression pair(R"([{ ]'([^']+)': '?()" + numberPattern + R"()'?[,}])",
                                         QRegularExpression::CaseInsensitiveOption);

    if (const auto match = line.contains(u"%|") ? bar.match(line) : QRegularExpressionMatch();
        match.hasMatch())
        addBar(match.captured(1).toLongLong(), match.captured(2).toLongLong());
    const qsizetype start = line.indexOf(u"{'");
    // Printed settings are dicts too.
    if (start < 0 || !(line.contains(u"loss': ") || line.contains(u"'eval_")))
        return;
    NamedNumbers values;
    for (const QRegularExpressionMatch& match : pair.globalMatch(line, start))
        values.emplace_back(match.captured(1), parseNumber(match.captured(2)).value_or(std::nan("")));
    if (2 * std::ssize(values) <= line.count(u"': "))
        return;

    const bool hasLoss = line.contains(u"'loss'");
    m_isOutOfStep |= hasLoss && m_hasWaitingLoss;
    m_hasWaitingLoss |= hasLoss;
    addRowAt(m_byRow, m_count++, values);
    if (!m_isOutOfStep)
        m_waiting.push_back(std::move(values));
}

void TrainerLines::addBar(std::int64_t done, std::int64_t total)
{
    // Once a bar is full, another is that of the next training if a loss comes with it.
    if (m_total == 0 || (m_done == m_total && (m_count == 0 || m_hasWaitingLoss)))
        m_total = total;
    if (total != m_total)
        return;
    // An evaluation of as many batches, or the next training, starts its bar anew.
    if (done < m_done)
        addWaitingRows();
    m_done = done;
    addWaitingRows();
}

void TrainerLines::addWaitingRows()
{
    for (const NamedNumbers& values : std::exchange(m_waiting, {}))
        addRowAt(m_byBar, m_done, values);
    m_hasWaitingLoss = false;
}

LogContents TrainerLines::contents() const
{
    if (m_total > 0 && !m_isOutOfStep) {
        TrainerLines finished = *this;
        finished.addWaitingRows();
        return finished.m_byBar.contents();
    }
    LogContents contents = m_byRow.contents();
    if (m_total > 0)
        contents.problems.emplace_back(
            Text::tr("its steps are the numbers of its rows, as those were not printed in time with the "
                     "progress bar; train with \"python -u\""));
    return contents;
}

} // namespace tensorscope::console
