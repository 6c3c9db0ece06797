#include "model/core/Numbers.h"
#include "readers/formats/console/ConsoleLines.h"

namespace tensorscope::console {

void KerasLines::add(const QString& line)
{
    static const QRegularExpression header(R"((?:^|[\s:])Epoch (\d+)/\d+$)");
    // With verbose=2, the oldest versions print no count.
    static const QRegularExpression update(
        R"(^(?:(\d+)/(\d+|Unknown)\s.*?)?- (?:\d+m?s|ETA)|^(\d+)/(\d+|Unknown)\s)");
    static const QRegularExpression pair(R"( - (?!ETA)([^\s:]+): ()" + numberPattern + ')',
                                         QRegularExpression::CaseInsensitiveOption);

    if (const auto match = line.contains(u"Epoch ") ? header.match(line) : QRegularExpressionMatch();
        match.hasMatch()) {
        endEpoch();
        m_epoch = match.captured(1).toDouble() - 1;
        ++m_headers;
        return;
    }
    const QRegularExpressionMatch bar = m_epoch ? update.match(line) : QRegularExpressionMatch();
    if (!bar.hasMatch())
        return;
    NamedNumbers values;
    for (const QRegularExpressionMatch& match : pair.globalMatch(line)) {
        if (const std::optional<double> number = parseNumber(match.captured(2)))
            values.emplace_back(match.captured(1), *number);
    }
    const std::int64_t batch = (bar.captured(1) + bar.captured(3)).toLongLong();
    const QString total = bar.captured(2) + bar.captured(4);
    const bool isOwnBar = m_values.empty() || m_total == u"Unknown" || total == m_total;
    if (values.empty() || !isOwnBar)
        return;
    // `evaluate` on as many batches as an epoch has.
    if (batch < m_batch || (batch == m_batch && values.size() < m_values.size()))
        return endEpoch();
    m_total = total;
    m_batch = batch;
    m_values = std::move(values);
    ++m_updates;
}

void KerasLines::endEpoch()
{
    if (m_epoch && !m_values.empty()) {
        m_rows.add("epoch", *m_epoch);
        for (const auto& [name, value] : m_values)
            m_rows.add(name, value);
        m_rows.endRow();
    }
    m_epoch.reset();
    m_values.clear();
    m_batch = 0;
}

LogContents KerasLines::contents() const
{
    KerasLines finished = *this;
    finished.endEpoch();
    return finished.m_rows.contents();
}

} // namespace tensorscope::console
