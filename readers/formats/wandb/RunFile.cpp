#include "model/core/Numbers.h"
#include "readers/formats/wandb/History.h"
#include "readers/formats/wandb/RecordLog.h"
#include "readers/formats/wandb/Records.h"
#include "readers/formats/wandb/RunTexts.h"
#include "readers/formats/wandb/WandbFormats.h"

#include <QScopeGuard>

#include <fast_float/fast_float.h>

namespace tensorscope {
namespace wandb {
namespace {

constexpr std::uint64_t historyItem = 1;

Json treeOfRow(std::string_view row)
{
    Json tree = Json::object();
    setItems(tree, row, historyItem);
    // Old writers keep the step only beside the items.
    if (const std::string_view step = wire::fieldOf(row, 2).bytes; !step.empty() && !tree.contains("_step"))
        tree["_step"] = wire::fieldOf(step, 1).integer;
    return tree;
}

Json rowAt(const Location& file, std::int64_t offset)
{
    Json tree;
    const auto visit = [&](std::int64_t, std::string_view record) {
        tree = treeOfRow(wire::fieldOf(record, HistoryRow).bytes);
    };
    withErrorPath(file.path(), [&] { readRecords(*file.open(), offset, offset + 1, {visit}); });
    return tree;
}

class RunTail : public LogTail {
public:
    explicit RunTail(const Location& location)
        : m_location(location)
        , m_history(location.parent().child("files"))
    {
    }

    bool readMore(std::int64_t budget, const Task& task) override
    {
        const std::shared_ptr<const OpenFile> file = m_location.open();
        const FileStamp stamp = file->stamp();
        if (stamp.size < m_size || fingerprint(*file) != m_fingerprint)
            *this = RunTail(m_location);
        const auto record = [this](std::int64_t offset, std::string_view bytes) {
            if (const Result<void> added = attempt([&] { addRecord(offset, bytes); }); !added)
                noteDamage(offset, added.error().cause());
        };
        const auto damage = [this](std::int64_t offset) {
            noteDamage(offset, Text::tr("a checksum fails, and the rest of its block of 32 KiB is lost"));
        };
        const std::int64_t stop = m_position + std::max<std::int64_t>(budget, fileHeader.size() + 1);
        const auto remember = qScopeGuard([&] {
            m_size = std::min(m_position, stamp.size);
            m_fingerprint = attempt([&] { return fingerprint(*file); }).value_or(std::string());
        });
        readRecords(*file, m_position, stop, {record, damage}, task);
        return m_position >= stop && m_position < stamp.size;
    }

    LogContents contents() const override
    {
        Log log = m_history.log();
        Json config = m_config;
        config.erase("_wandb");
        log.hparams = flatProperties(config);
        if (m_lastSummary > 0)
            log.logged.emplace("wandb/summary", summaryText(m_location, m_position));
        if (m_lastOutput > 0)
            log.logged.emplace("wandb/console", consoleText(m_location, m_lastOutput));

        // Until its first block is full, only the file's name has the id.
        const QString named = m_location.name().section('.', 0, -2);
        const QString id = !m_id.isEmpty()           ? m_id
                         : named.startsWith(u"run-") ? named.mid(4)
                                                     : m_location.name();
        LogContents contents{.runs = {{id, m_name, std::make_shared<Log>(std::move(log))}}};
        if (m_damage) {
            const QString more = m_damageCount > 1
                                   ? Text::tr("; so are %1 more places").arg(groupedText(m_damageCount - 1))
                                   : QString();
            contents.problems.emplace_back(*m_damage + more);
        }
        return contents;
    }

private:
    /// The last bytes that were read, which end a record with its own checksum and time.
    std::string fingerprint(const OpenFile& file) const
    {
        std::string bytes(std::min<std::int64_t>(m_size, 256), '\0');
        file.readSome(m_size - std::ssize(bytes), std::ssize(bytes),
                      reinterpret_cast<std::byte*>(bytes.data()));
        return bytes;
    }

    void noteDamage(std::int64_t offset, const QString& cause)
    {
        if (m_damageCount++ == 0)
            m_damage = Text::tr("it is damaged at byte %1: %2").arg(groupedText(offset), cause);
    }

    void addRecord(std::int64_t offset, std::string_view record)
    {
        for (wire::FieldReader field(record); field.next();) {
            const auto text = [&](std::uint64_t number) {
                return std::string(wire::fieldOf(field.bytes, number).bytes);
            };
            switch (field.number) {
            case HistoryRow:
                return addRow(offset, field.bytes);
            case Summary:
                m_lastSummary = offset;
                return;
            case Output:
            case RawOutput:
                m_lastOutput = offset;
                return;
            case Config:
                return applyChanges(m_config, field.bytes);
            case Stats:
                return addStats(field.bytes);
            case Metric:
                return m_history.defineMetric(text(1), text(2), text(4));
            case RunStart:
                m_id = text(1).empty() ? m_id : QString::fromStdString(text(1));
                m_name = text(8).empty() ? m_name : QString::fromStdString(text(8));
                return applyChanges(m_config, wire::fieldOf(field.bytes, 4).bytes);
            default:
                break;
            }
        }
    }

    void addRow(std::int64_t offset, std::string_view row)
    {
        if (!takePlainNumbers(row))
            return m_history.addRow(treeOfRow(row),
                                    [file = m_location, offset] { return rowAt(file, offset); });
        const auto end = qScopeGuard([this] { m_history.endRow(); });
        for (std::size_t index = 0; index < m_numberCount; ++index)
            m_history.addNumber(m_numbers[index].first, m_numbers[index].second);
    }

    /// Nearly every row holds only numbers, and needs no tree. The pieces of a picture or a histogram come in
    /// any order, but one of them is its `_type`, which is text.
    bool takePlainNumbers(std::string_view row)
    {
        m_numberCount = 0;
        bool hasStep = false;
        for (wire::FieldReader field(row); field.next();) {
            if (field.number != historyItem)
                continue;
            m_item.read(field.bytes);
            m_numbers.resize(std::max(m_numbers.size(), m_numberCount + 1));
            auto& [key, value] = m_numbers[m_numberCount++];
            const char* const end = m_item.json.data() + m_item.json.size();
            if (const auto parsed = fast_float::from_chars(m_item.json.data(), end, value);
                parsed.ec != std::errc() || parsed.ptr != end)
                return false;
            key = m_item.path.front();
            for (std::size_t level = 1; level < m_item.path.size(); ++level)
                key.append(1, '.').append(m_item.path[level]);
            hasStep |= key == "_step";
        }
        return hasStep;
    }

    void addStats(std::string_view stats)
    {
        const std::string_view time = wire::fieldOf(stats, 2).bytes;
        Json values = Json::object();
        setItems(values, stats, 3);
        m_history.addSystemMetrics(values, double(wire::fieldOf(time, 1).integer)
                                               + 1e-9 * double(wire::fieldOf(time, 2).integer));
    }

    Location m_location;
    std::int64_t m_position = 0;
    std::int64_t m_size = 0;
    std::string m_fingerprint;

    QString m_id;
    QString m_name;
    Json m_config = Json::object();
    History m_history;
    std::int64_t m_lastSummary = 0;
    std::int64_t m_lastOutput = 0;
    std::optional<QString> m_damage;
    std::int64_t m_damageCount = 0;

    /// Kept from row to row, so that none allocates.
    Item m_item;
    std::vector<std::pair<std::string, double>> m_numbers;
    std::size_t m_numberCount = 0;
};

} // namespace
} // namespace wandb

Format wandbFormat()
{
    const auto recognises = [](const Probe& probe) {
        return probe.head.startsWith(wandb::fileHeader.substr(0, 6))
            || (probe.head.isEmpty() && probe.path().endsWith(u".wandb"));
    };
    return {.name = Text::tr("Weights & Biases run"),
            .globs = {"*.wandb"},
            .recognises = recognises,
            .openLog = [](const Location& log) { return std::make_unique<wandb::RunTail>(log); },
            .logKind = LogKind::Tracker};
}

} // namespace tensorscope
