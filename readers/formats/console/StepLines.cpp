#include "model/core/Numbers.h"
#include "readers/formats/console/ConsoleLines.h"

namespace tensorscope::console {
namespace {

QRegularExpression linePattern(const QString& pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

const QString phaseWords =
    QStringLiteral("train(?:ing)?|val(?:id(?:ation|ate)?)?|test(?:ing)?|eval(?:uation)?|dev");
/// The word, its number, and perhaps a total: `Epoch [3/10]`, `iter: 200`.
const QString counterPattern = QStringLiteral(
    R"((?<word>(?:global[_ ])?step|iteration|iter|epoch|batch)(?:\((?<of>train|val|test)\))?\s*[:=#]?\s*[\[(]?\s*(?<n>\d{1,3}(?:,\d{3})++(?![.\d])|\d++)(?!\.\d))"
    R"((?:\s*(?:/|of)\s*(?<total>\d++))?\s*[\])]?)");

bool namesMetric(const QString& name)
{
    static const QRegularExpression words =
        linePattern("loss|acc|psnr|reward|perplex|(?<![a-z])(" + phaseWords
                    + "|err(or)?|cost|ppl|bleu|f1|auc|m?iou|dice|map|mae|r?mse|wer|cer|top-?[15]|ssim|nll|"
                      "elbo|score)(?![a-z])");
    return name.contains(words);
}

/// Empty for training, whose tags stay as they are.
std::optional<QString> phaseOf(const QString& name)
{
    static const QRegularExpression phase = linePattern("^(" + phaseWords + ")(?![a-z])");
    const QRegularExpressionMatch match = phase.match(name);
    if (!match.hasMatch())
        return std::nullopt;
    return name.startsWith(u"train", Qt::CaseInsensitive) ? QString() : match.captured(1);
}

/// `train loss 2.1, time: 31.2ms | acc=91%`. Nothing for a sentence that merely has numbers in it.
NamedNumbers pairsIn(QString text)
{
    static const QRegularExpression averages(R"(\s\(\s*[-+\d.e%]+\s*\))");
    static const QRegularExpression boxes(R"(\btensor\(\[?([^\],)]+)[^)]*\))");
    static const QRegularExpression pair = linePattern(
        R"((?<![\w/.@-])([a-z][\w/@.-]*+(?:\(\w+\))?(?: [a-z][\w/@.-]*+){0,3}?)(?: is|\s*[:=]|\s)\s*()"
        + numberPattern + R"()(?![:/.-]\d)(?:%|[a-z]{1,3}(?:/[a-z]+)?)?(?![\w]))");
    static const QRegularExpression prose = linePattern(
        R"(\b(from|to|of|than|at|in|with|for|the|improved|saving|saved|reducing|reached|took)$|^(eta|v_num)$)");

    text.replace(boxes, "\\1").remove(averages);
    NamedNumbers values;
    for (const QRegularExpressionMatch& match : pair.globalMatch(text)) {
        if (!match.captured(1).contains(prose))
            values.emplace_back(match.captured(1), parseNumber(match.captured(2)).value_or(std::nan("")));
    }
    return values;
}

QString dateOf(const QString& line)
{
    static const QRegularExpression date(R"(^\[?(\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d([.,]\d+)?))");
    return date.match(line).captured(1).replace(',', '.');
}

} // namespace

void StepLines::add(const QString& line)
{
    static const QRegularExpression bare =
        linePattern(R"(^(\d+)\s+([a-z][\w/.-]*)\s+()" + numberPattern + ")$");
    // A logger's prefix ends in punctuation, a time or a level.
    static const QRegularExpression marked =
        linePattern(R"((?:^|[\]\[:|>*=(-]|\d\s|(?:info|debug|warning)\s)\s*(?:(?<phase>)" + phaseWords
                    + R"()[\s:|\]\[-]*)?(?<start>))" + counterPattern);

    if (line.front().isDigit()) {
        if (const QRegularExpressionMatch match = bare.match(line); match.hasMatch()) {
            m_count += int(namesMetric(match.captured(2)));
            m_byIteration.add("step", match.captured(1).toDouble());
            m_byIteration.add(match.captured(2), parseNumber(match.captured(3)).value_or(std::nan("")));
            return m_byIteration.endRow();
        }
    }
    const auto mentions = [&](QStringView word) { return line.contains(word, Qt::CaseInsensitive); };
    if (!mentions(u"epoch") && !mentions(u"step") && !mentions(u"iter"))
        return;
    if (const QRegularExpressionMatch marker = marked.match(line); marker.hasMatch())
        addMarked(line, marker);
}

void StepLines::addMarked(const QString& line, const QRegularExpressionMatch& marker)
{
    static const QRegularExpression counter = linePattern(R"(\G[\s,|:;\]\[-]*)" + counterPattern);
    // After an epoch: `[640/60000 (1%)]`, or tqdm's bar with its times.
    static const QRegularExpression withinEpoch(
        R"(\G[\s,|:]*(?:\[\s*(?<n>\d+)\s*/\s*(?<total>\d+)[^\]]*\]|(?<bar>\d+%)\|[^|]*\|\s*(?<done>\d+)/(?<all>\d+) \[[^,]*,[^,]*))");
    static const QRegularExpression lonePhase =
        linePattern(R"(\G[\s,|:;\]\[(-]*()" + phaseWords + R"()\s*[:|\]),-])");

    Counters counters;
    qsizetype end = marker.capturedStart("start");
    for (auto match = counter.match(line, end); match.hasMatch(); match = counter.match(line, end)) {
        const bool isEpoch = match.captured("word").compare(u"epoch", Qt::CaseInsensitive) == 0;
        std::optional<double>& number = isEpoch ? counters.epoch : counters.iteration;
        if (number)
            break;
        number = match.captured("n").remove(',').toDouble();
        counters.total = isEpoch ? counters.total : match.captured("total").toDouble();
        end = match.capturedEnd();
    }
    if (const auto match = withinEpoch.match(line, end); match.hasMatch() && !counters.iteration) {
        counters.iteration = (match.captured("n") + match.captured("done")).toDouble();
        counters.total = (match.captured("total") + match.captured("all")).toDouble();
        end = match.capturedEnd();
        // A bar is redrawn with the values of the step before, and as it closes.
        const QString place = marker.captured("n") + ' ' + match.captured("done");
        if (match.hasCaptured("bar") && std::exchange(m_lastBar, place) == place)
            return;
    }
    QString phase = phaseOf(marker.captured("phase") + marker.captured("of")).value_or(QString());
    if (const auto match = lonePhase.match(line, end); match.hasMatch()) {
        phase = phaseOf(match.captured(1)).value_or(QString());
        end = match.capturedEnd();
    }

    NamedNumbers values = pairsIn(line.mid(end));
    if (std::ranges::any_of(values, namesMetric, &NamedNumbers::value_type::first))
        addRow(counters, phase, std::move(values), dateOf(line));
}

void StepLines::addUnder(double epoch, const QString& line)
{
    // A phase that stands apart from the names: `Eval metrics: accuracy: 0.2`.
    static const QRegularExpression phase = linePattern(".*\\b(" + phaseWords + ")\\b");
    NamedNumbers values = pairsIn(line);
    if (std::ranges::none_of(values, namesMetric, &NamedNumbers::value_type::first))
        return;
    const QString before = phase.match(line.left(line.indexOf(values.front().first))).captured(1);
    addRow({epoch}, phaseOf(before).value_or(QString()), std::move(values), dateOf(line));
}

void StepLines::addRow(const Counters& counters, QString phase, NamedNumbers values, const QString& date)
{
    const bool isOfOnePhase = !phase.isEmpty();
    MetricRows& rows = counters.iteration ? m_byIteration : m_byEpoch;
    if (counters.iteration)
        rows.add("step", runningStep(counters, phase));
    if (counters.epoch)
        rows.add("epoch", *counters.epoch);

    // `train loss 0.5, acc 0.9 | val loss 0.6, acc 0.8` has four curves.
    QSet<QString> used;
    for (auto& [name, value] : values) {
        const std::optional<QString> own = phaseOf(name);
        phase = own.value_or(phase);
        if (!own && !phase.isEmpty() && (isOfOnePhase || m_trainingTags.contains(name)))
            name = phase + ' ' + name;
        else if (phase.isEmpty())
            m_trainingTags.insert(name);
        QString tag = name;
        for (int number = 2; used.contains(tag); ++number)
            tag = QString("%1 (%2)").arg(name).arg(number);
        used.insert(tag);
        rows.add(tag, value);
    }
    if (!date.isEmpty())
        rows.addDate(date);
    rows.endRow();
    ++m_count;
}

/// Where a line says how long an epoch is, an iteration that starts again is counted on by that.
double StepLines::runningStep(const Counters& counters, const QString& phase)
{
    if (!counters.epoch || counters.total == 0)
        return *counters.iteration;
    // Validation counts its own batches.
    if (!phase.isEmpty() && m_last.iteration
        && (counters.total != m_last.total || counters.epoch == m_last.epoch))
        return m_offset + *m_last.iteration;
    const bool startsAgain = m_last.epoch && counters.epoch != m_last.epoch
                          && (counters.iteration <= m_last.iteration || m_offset > 0);
    if (startsAgain && phase.isEmpty())
        m_offset = std::max(0.0, m_offset + (*counters.epoch - *m_last.epoch) * m_last.total);
    if (phase.isEmpty())
        m_last = counters;
    return m_offset + *counters.iteration;
}

LogContents StepLines::contents() const
{
    LogContents contents = m_byIteration.contents();
    LogContents epochs = m_byEpoch.contents();
    for (const auto& [tag, series] : epochs.scalars)
        contents.scalars.emplace(contents.scalars.contains(tag) ? Text::tr("%1 (by epoch)").arg(tag) : tag,
                                 series);
    std::ranges::move(epochs.problems, std::back_inserter(contents.problems));
    return contents;
}

void EpochBlocks::add(const QString& line)
{
    static const QRegularExpression header =
        linePattern(R"((?<![a-z])epoch[\s:#\[]*(\d+)(\s*(/|of)\s*\d+)?[\]\s:.=*#-]*$)");
    const QRegularExpressionMatch match =
        line.contains(u"epoch", Qt::CaseInsensitive) ? header.match(line) : QRegularExpressionMatch();
    if (match.hasMatch() && pairsIn(line.left(match.capturedStart())).empty())
        m_epoch = match.captured(1).toDouble();
    else if (m_epoch)
        m_lines.addUnder(*m_epoch, line);
}

} // namespace tensorscope::console
