#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MmcvRows.h"
#include "readers/formats/metrics/PlainRows.h"

namespace tensorscope {
namespace {

class JsonLinesParser : public LineParser {
public:
    explicit JsonLinesParser(bool isMmcv)
        : m_isMmcv(isMmcv)
    {
    }

    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        const Result<void> added = attempt([&] {
            if (const JsonRow* const row = m_isMmcv ? nullptr : m_plain.read(line))
                return row->addTo(m_rows);
            const Result<Json> object = jsonOfLine(line);
            if (!object)
                throw Error(object.error());
            add(*object);
        });
        if (!added && hasEnded)
            m_rows.note(Error(
                Text::tr("line %1 was left out: %2").arg(QString::number(number), added.error().cause())));
    }

    LogContents contents() const override
    {
        if (m_mmcv.isHoldingBack()) {
            JsonLinesParser finished = *this;
            finished.m_mmcv.finish(finished.m_rows);
            return finished.contents();
        }
        LogContents contents = m_rows.contents();
        contents.hparams = m_settings;
        return contents;
    }

    std::unique_ptr<LineParser> copy() const override { return std::make_unique<JsonLinesParser>(*this); }

private:
    void add(const Json& object)
    {
        if (MmcvRows::isRow(object)) {
            m_mmcv.add(object, m_rows);
        } else if (MmcvRows::isSettings(object) || (m_isMmcv && !object.contains("mode"))) {
            for (const char* name : {"seed", "exp_name"}) {
                if (!member(object, name).is_null())
                    m_settings[name] = propertyFromJson(object[name]);
            }
        } else {
            JsonRow::of(object).addTo(m_rows);
        }
    }

    bool m_isMmcv;
    PlainRows m_plain;
    MetricRows m_rows;
    MmcvRows m_mmcv;
    Properties m_settings;
};

bool isJsonLines(const Probe& probe)
{
    if (!probe.head.contains('{'))
        return false;
    const std::vector<Json> objects = sampleObjects(viewOf(textSample(probe.bytes, probe.head)));
    QStringList names;
    for (const Json& object : objects) {
        const JsonRow row = attempt([&] { return JsonRow::of(object); }).value_or(JsonRow());
        for (const auto& [name, number] : row.numbers)
            names << name;
    }
    names.removeDuplicates();
    // One line of JSON in a folder is a configuration or a summary, unless it is named as a log's first row.
    const bool hasRows =
        objects.size() > 1 || probe.path().endsWith(u".jsonl") || names.contains(u"training_iteration");
    const bool isLog = hasRows && (!stepNameAmong(names).isEmpty() || suggestsMetrics(probe.path(), names));
    return !names.isEmpty() && (isLog || !probe.isFoundInFolder);
}

std::unique_ptr<LineParser> makeJsonLinesParser(std::string_view sample)
{
    return std::make_unique<JsonLinesParser>(std::ranges::any_of(sampleObjects(sample), MmcvRows::isRow));
}

} // namespace

Format jsonLinesFormat()
{
    return {.name = Text::tr("JSON Lines metric log"),
            .globs = {"*.jsonl"},
            .recognises = isJsonLines,
            .openLog = [](const Location& log) { return lineTail(log, makeJsonLinesParser); },
            .logKind = LogKind::Table};
}

} // namespace tensorscope
