#include "readers/formats/metrics/JsonRow.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/wandb/History.h"
#include "readers/formats/wandb/WandbFormats.h"

namespace tensorscope {
namespace {

class WandbJsonParser : public LineParser {
public:
    explicit WandbJsonParser(const Location& file)
        : m_history(file.parent())
        , m_isSystem(file.name() == u"wandb-events.jsonl")
    {
        // `run-<date>-<id>`, or in version 0.10's `files`.
        const Location folder = file.parent().name() == u"files" ? file.parent().parent() : file.parent();
        const QString name = folder.resolved().name();
        m_id = name.contains(u"run-") ? name.mid(name.indexOf(u"run-")).section('-', 2) : QString();
        m_id = m_id.isEmpty() ? name : m_id;
    }

    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        const Result<Json> row = jsonOfLine(line);
        if (row && row->is_object() && m_isSystem)
            m_history.addSystemMetrics(*row, numberIn(member(*row, "_timestamp")).value_or(std::nan("")));
        else if (row && row->is_object())
            m_history.addRow(*row, [text = std::string(line)] { return jsonOfLine(text).value_or(Json()); });
        else if (!row && hasEnded && m_problems.size() < 5)
            m_problems.emplace_back(
                Text::tr("line %1 was left out: %2").arg(QString::number(number), row.error().cause()));
    }

    LogContents contents() const override
    {
        return {.runs = {{.id = m_id, .log = std::make_shared<Log>(m_history.log())}},
                .problems = m_problems};
    }

    std::unique_ptr<LineParser> copy() const override { return std::make_unique<WandbJsonParser>(*this); }

private:
    wandb::History m_history;
    bool m_isSystem;
    QString m_id;
    std::vector<Error> m_problems;
};

} // namespace

Format wandbJsonFormat()
{
    const QStringList names{"wandb-history.jsonl", "wandb-events.jsonl"};
    const auto open = [](const Location& log) {
        return lineTail(log, [log](std::string_view) { return std::make_unique<WandbJsonParser>(log); });
    };
    return {.name = Text::tr("Weights & Biases run (before 0.10)"),
            .globs = names,
            .recognises = [names](const Probe& probe) { return names.contains(probe.location.name()); },
            .openLog = open,
            .logKind = LogKind::Tracker};
}

} // namespace tensorscope
