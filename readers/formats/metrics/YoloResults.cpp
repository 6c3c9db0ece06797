#include "readers/containers/text/Cells.h"
#include "readers/containers/text/TextFile.h"
#include "readers/formats/metrics/LineTail.h"
#include "readers/formats/metrics/MetricFormats.h"
#include "readers/formats/metrics/MetricRows.h"

#include <QRegularExpression>

namespace tensorscope {
namespace {

/// As its events spell them. The others are the memory, the sum of the losses, and the last batch's labels
/// and picture size.
constexpr std::array<const char*, 15> yoloColumns{"epoch",          nullptr,           "train/box_loss",
                                                  "train/obj_loss", "train/cls_loss",  nullptr,
                                                  nullptr,          nullptr,           "metrics/precision",
                                                  "metrics/recall", "metrics/mAP_0.5", "metrics/mAP_0.5:0.95",
                                                  "val/box_loss",   "val/obj_loss",    "val/cls_loss"};

/// Nothing unless it is a whole row.
std::optional<std::vector<double>> yoloRow(std::string_view line)
{
    static const QRegularExpression start(R"(^\d+/\d+\s+[\d.e+]+G\s)");
    Cells cells;
    splitCells(line, ' ', cells);
    if (cells.size() != yoloColumns.size() || !QString::fromUtf8(trimmed(line)).contains(start))
        return std::nullopt;
    cells.front() = cells.front().substr(0, cells.front().find('/'));
    std::vector<double> values;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const CellValue value = cellValue(cells[index], DecimalMark::Point);
        if (yoloColumns[index] && !value.isNumeric())
            return std::nullopt;
        values.push_back(value.number);
    }
    return values;
}

class YoloParser : public LineParser {
public:
    void addLine(std::string_view line, std::int64_t number, bool hasEnded) override
    {
        if (const auto values = yoloRow(line)) {
            for (std::size_t index = 0; index < values->size(); ++index) {
                if (yoloColumns[index])
                    m_rows.add(yoloColumns[index], (*values)[index]);
            }
            m_rows.endRow();
        } else if (hasEnded && !trimmed(line).empty()) {
            m_rows.note(
                Error(Text::tr("line %1 was left out: it does not have YOLO's 15 columns").arg(number)));
        }
    }

    LogContents contents() const override { return m_rows.contents(); }
    std::unique_ptr<LineParser> copy() const override { return std::make_unique<YoloParser>(*this); }

private:
    MetricRows m_rows;
};

bool isYoloResults(const Probe& probe)
{
    const QByteArray text = isText(probe.head) ? toUtf8(probe.head, encodingOf(probe.head)) : QByteArray();
    std::string_view lines = viewOf(text);
    // A title or an empty row may come first.
    for (int line = 0; line < 4; ++line) {
        if (yoloRow(takeLine(lines)))
            return true;
    }
    return false;
}

} // namespace

Format yoloResultsFormat()
{
    const auto makeParser = [](std::string_view) { return std::make_unique<YoloParser>(); };
    return {.name = Text::tr("YOLOv5 results"),
            .globs = {"results.txt"},
            .recognises = isYoloResults,
            .openLog = [makeParser](const Location& log) { return lineTail(log, makeParser); },
            .logKind = LogKind::Table};
}

} // namespace tensorscope
