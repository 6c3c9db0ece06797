#include "readers/formats/console/ConsoleLog.h"

#include "readers/FileNames.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/console/ConsoleLines.h"
#include "readers/formats/metrics/LineTail.h"

namespace tensorscope {
namespace {

/// Fewer lines of one form are a coincidence.
constexpr std::int64_t enoughLines = 3;

class ConsoleParser : public LineParser {
public:
    void addLine(std::string_view bytes, std::int64_t, bool) override
    {
        // No line of metrics is so long, and the patterns would be slow on it.
        constexpr std::size_t longest = 8192;
        if (bytes.size() > longest || bytes.find_first_of("0123456789") == std::string_view::npos)
            return;
        const QString line =
            QString::fromUtf8(bytes).remove('\b').replace(QChar::Nbsp, ' ').replace(u'\u2013', '-').trimmed();
        m_keras.add(line);
        m_trainer.add(line);
        if (m_keras.count() == 0)
            m_steps.add(line);
        if (countWithSteps() < enoughLines)
            m_blocks.add(line);
    }

    std::int64_t count() const { return std::max(countWithSteps(), m_blocks.count()); }

    LogContents contents() const override
    {
        if (m_keras.count() == 0 && countWithSteps() < std::min(enoughLines, m_blocks.count()))
            return m_blocks.contents();
        const std::int64_t least = std::clamp<std::int64_t>(countWithSteps(), 1, enoughLines);
        LogContents all;
        const auto include = [&](const auto& form) {
            if (form.count() < least)
                return;
            LogContents own = form.contents();
            all.scalars.merge(own.scalars);
            std::ranges::move(own.problems, std::back_inserter(all.problems));
        };
        include(m_keras);
        include(m_trainer);
        if (m_keras.count() == 0)
            include(m_steps);
        return all;
    }

    std::unique_ptr<LineParser> copy() const override { return std::make_unique<ConsoleParser>(*this); }

private:
    std::int64_t countWithSteps() const
    {
        return std::max({m_keras.count(), m_trainer.count(), m_steps.count()});
    }

    console::KerasLines m_keras;
    console::TrainerLines m_trainer;
    console::StepLines m_steps;
    /// The loosest form, which counts only where there is no other.
    console::EpochBlocks m_blocks;
};

/// How much of each end of a file is searched. Settings, warnings and a printed model may come first.
std::int64_t searchedBytes(const Probe& probe)
{
    static const QRegularExpression logName(R"(log|out|err|train|slurm|console|result|\.[oe]\d+$)",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression logExtension(R"(^(log|out|err|txt|stdout|stderr|output|[oe]\d+|\d+)$)");
    const QString name = matchable(probe.location.name());
    const QString extension = extensionOf(name);
    if (!probe.isFoundInFolder)
        return 4 * limits::mebibyte;
    if (name.contains(logName) && (extension.isEmpty() || extension.contains(logExtension)))
        return limits::mebibyte;
    return extension == u"txt" ? limits::mebibyte / 16 : 0;
}

bool isConsoleLog(const Probe& probe)
{
    const std::int64_t size = probe.bytes.size();
    const std::int64_t searched = std::min(searchedBytes(probe), size);
    if (searched == 0 || !isText(probe.head))
        return false;
    ConsoleParser parser;
    const std::int64_t enough = probe.isFoundInFolder ? enoughLines : 2;
    const auto holdsEnough = [&](const QByteArray& bytes) {
        const QByteArray text = toUtf8(bytes, encodingOf(probe.head));
        for (std::string_view lines = viewOf(text); !lines.empty() && parser.count() < enough;)
            parser.addLine(takeLine(lines), 0, true);
        return parser.count() >= enough;
    };
    // A log grows while it is read, which a probe's bytes would object to. Offsets keep characters whole.
    const auto bytesFrom = [&](std::int64_t offset) {
        if (!probe.file)
            return probe.bytes.slice(offset, std::min(searched, size - offset)).readAll(searched);
        QByteArray bytes(searched, Qt::Uninitialized);
        bytes.truncate(probe.file->readSome(offset, searched, reinterpret_cast<std::byte*>(bytes.data())));
        return bytes;
    };
    if (holdsEnough(probe.head) || size == probe.head.size())
        return parser.count() >= enough;
    parser = {};
    return holdsEnough(bytesFrom(0))
        || (size > searched && holdsEnough(bytesFrom(std::max(searched, (size - searched) / 4 * 4))));
}

} // namespace

Format consoleLogFormat()
{
    const auto makeParser = [](std::string_view) { return std::make_unique<ConsoleParser>(); };
    return {.name = Text::tr("console log"),
            .globs = {"*.log", "*.out", "*.txt"},
            .recognises = isConsoleLog,
            .openLog = [makeParser](const Location& log) { return lineTail(log, makeParser); },
            .logKind = LogKind::Console};
}

} // namespace tensorscope
