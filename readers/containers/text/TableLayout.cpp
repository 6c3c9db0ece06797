#include "readers/containers/text/TableLayout.h"

#include "readers/containers/text/TextFile.h"

#include <span>

namespace tensorscope {
namespace {

/// A line of the sample, split in one of the ways that are tried.
struct TrialRow {
    std::int64_t line = 0;
    Cells cells;
    int numbers = 0;
    int words = 0;

    bool isAllNumbers() const { return numbers > 0 && words == 0; }
    bool namesStep() const
    {
        return numbers == 0
            && std::ranges::any_of(cells, [](auto cell) { return stepRank(QString::fromUtf8(cell)) >= 0; });
    }
};

struct Trial {
    char separator = '\0';
    std::vector<TrialRow> rows;
    /// The usual count of cells in a row with numbers.
    std::size_t width = 0;
    /// How much of the text in those rows it explains as numbers.
    double score = 0;
};

Trial trialWith(std::string_view sample, char separator)
{
    constexpr std::size_t mostRows = 100;
    constexpr std::size_t mostCells = 20'000;
    Trial trial{separator};
    std::map<std::size_t, int> rowsByWidth;
    std::size_t cellCount = 0;
    double numberCharacters = 0;
    double allCharacters = 1;
    for (std::int64_t line = 0; !sample.empty() && trial.rows.size() < mostRows; ++line) {
        const std::string_view text = takeLine(sample);
        TrialRow row{line};
        if (isCommentLine(text))
            continue;
        splitCells(text.substr(0, text.find(" # ")), separator, row.cells);
        for (const std::string_view cell : row.cells) {
            const CellValue value = cellValue(cell, DecimalMark::Unknown);
            row.numbers += int(value.isNumeric());
            row.words += int(value.kind == CellValue::Kind::Text);
            numberCharacters += value.isNumeric() ? double(cell.size()) : 0;
            allCharacters += value.kind == CellValue::Kind::Missing ? 0 : double(cell.size());
        }
        if (row.numbers > 0)
            ++rowsByWidth[row.cells.size()];
        cellCount += row.cells.size();
        if (row.numbers + row.words > 0)
            trial.rows.push_back(std::move(row));
        if (cellCount > mostCells && trial.rows.size() > 2)
            break;
    }
    // Of widths that are as usual, the widest: a title or an unfinished line is short.
    for (const auto& [width, count] : rowsByWidth) {
        if (trial.width == 0 || count >= rowsByWidth.at(trial.width))
            trial.width = width;
    }
    trial.score = numberCharacters / allCharacters;
    return trial;
}

/// Whether lines such as `0,05` are one number each, though they could be two.
bool isColumnOfDecimals(const Trial& commas)
{
    const auto isPair = [](const TrialRow& row) { return row.numbers == 2 && row.cells.size() == 2; };
    const auto hasLeadingZero = [&](const TrialRow& row) {
        return isPair(row) && row.cells[1].size() > 1 && row.cells[1].starts_with('0');
    };
    const auto first = std::ranges::find_if(commas.rows, &TrialRow::isAllNumbers);
    const bool hasTwoNames = first != commas.rows.begin() && std::prev(first)->cells.size() > 1;
    const bool hasOneName =
        first != commas.rows.begin() && std::prev(first)->cells.front().find(' ') == std::string_view::npos;
    return !hasTwoNames && (hasOneName || std::ranges::any_of(commas.rows, hasLeadingZero));
}

/// Whether it gives a header, and below it rows that nearly all have as many cells.
bool isTidyTable(const Trial& trial)
{
    const auto isFull = [&](const TrialRow& row) { return row.cells.size() == trial.width; };
    const auto header =
        std::ranges::find_if(trial.rows, [&](const TrialRow& row) { return isFull(row) && row.words > 1; });
    if (header == trial.rows.end() || header->numbers > 0)
        return false;
    const std::span rows(header + 1, trial.rows.end());
    return !rows.empty() && 5 * std::ranges::count_if(rows, isFull) >= 4 * std::ssize(rows);
}

Trial bestTrial(std::string_view sample)
{
    Trial best;
    for (const char separator : {'\t', ';', '|', ' ', ','}) {
        Trial trial = trialWith(sample, separator);
        // A later separator must do clearly better, as tabs are spaces too. Splitting a cell's text at its
        // spaces or commas may uncover more numbers, which counts for nothing against a tidy table.
        const bool isTidy = isTidyTable(trial);
        const bool leavesWords =
            std::ranges::count_if(trial.rows, &TrialRow::isAllNumbers) * 2 < std::ssize(trial.rows);
        const bool isBetter = isTidyTable(best) ? isTidy && !leavesWords && trial.score > best.score * 1.02
                                                : (isTidy && separator != ' ' && best.separator == ' ')
                                                      || trial.score > best.score * 1.02;
        if (trial.width > 1 && isBetter)
            best = std::move(trial);
    }
    Trial column = trialWith(sample, '\0');
    if (isTidyTable(best))
        return best;
    const bool rivalsCommas = best.separator == ',' && best.width == 2 && column.score >= best.score * 0.98;
    return (rivalsCommas ? isColumnOfDecimals(best) : column.score > best.score * 1.5) ? column : best;
}

DecimalMark markOf(std::span<const TrialRow> rows, char separator)
{
    constexpr int mostCells = 1000;
    bool hasPoint = false;
    bool hasComma = false;
    bool isOpen = false;
    int seen = 0;
    for (const TrialRow& row : rows) {
        for (const std::string_view cell : row.cells) {
            const DecimalMark mark = ++seen < mostCells ? markShownBy(cell) : DecimalMark::Unknown;
            hasPoint |= mark == DecimalMark::Point;
            hasComma |= mark == DecimalMark::Comma;
            isOpen |= cellValue(cell, DecimalMark::Unknown).kind == CellValue::Kind::Ambiguous;
        }
    }
    if (hasPoint != hasComma)
        return hasPoint ? DecimalMark::Point : DecimalMark::Comma;
    // Semicolons are used where the comma is taken.
    return isOpen && !hasPoint && separator == ';' ? DecimalMark::Comma : DecimalMark::Unknown;
}

/// `,0,1,2`
bool numbersItsColumns(const TrialRow& row)
{
    for (std::size_t index = 1; index < row.cells.size(); ++index) {
        if (row.cells[index] != std::to_string(index - 1))
            return false;
    }
    return row.cells.size() > 1 && row.cells.front().empty();
}

/// The row that names a step; else the last one before the numbers that names about as many columns as there
/// are.
const TrialRow* headerOf(const Trial& trial, std::size_t firstData)
{
    constexpr std::size_t mostTitles = 20;
    const auto isWideEnough = [&](const TrialRow& row) {
        const bool fills =
            trial.separator == ' ' ? row.cells.size() == trial.width : row.words * 2 >= int(trial.width);
        const bool isSentence =
            trial.width == 1 && row.cells.front().find_first_of(" =:") != std::string_view::npos;
        return fills && row.words > row.numbers
            && (row.words > 1 || trial.width == 1 || row.cells.front().empty()) && !isSentence;
    };
    for (const TrialRow& row : std::span(trial.rows).first(std::min(trial.rows.size(), mostTitles))) {
        if (row.namesStep() && row.words > 1 && (trial.separator != ' ' || row.cells.size() == trial.width))
            return &row;
    }
    for (std::size_t index = firstData; index-- > 0;) {
        if (isWideEnough(trial.rows[index]))
            return &trial.rows[index];
    }
    return nullptr;
}

std::size_t firstDataRow(const Trial& trial)
{
    // Where most rows hold only numbers, one with as many words is a title or a header.
    const bool isMostlyNumbers =
        std::ranges::count_if(trial.rows, &TrialRow::isAllNumbers) * 2 >= std::ssize(trial.rows);
    const auto isData = [&](const TrialRow& row) {
        const bool hasEnough = row.numbers > (isMostlyNumbers ? row.words : 0);
        return row.isAllNumbers() || (hasEnough && row.cells.size() == trial.width);
    };
    return std::ranges::find_if(trial.rows, isData) - trial.rows.begin();
}

/// A log that has its header and no rows yet.
std::optional<TableLayout> headerAlone(std::string_view sample)
{
    for (const char separator : {'\t', ';', ','}) {
        const Trial trial = trialWith(sample, separator);
        if (trial.rows.size() == 1 && trial.rows.front().words > 1 && trial.rows.front().namesStep())
            return TableLayout{separator, {}, trial.rows.front().line, headerNames(trial.rows.front().cells)};
    }
    return std::nullopt;
}

/// A stray word does not stop it being one: reading it then names the word.
bool isMatrixRow(const TrialRow& row, char separator)
{
    const bool isPrinted =
        row.cells.front().find_first_of("([") != std::string_view::npos || row.cells.back().ends_with(']');
    return !isPrinted && (row.isAllNumbers() || (separator != ' ' && row.numbers > row.words));
}

/// The wrapped rows of a printed array or of JSON can pass for a table.
bool opensBracket(std::span<const TrialRow> rows)
{
    return std::ranges::any_of(rows, [](const TrialRow& row) {
        int depth = 0;
        for (const std::string_view cell : row.cells)
            depth += int(std::ranges::count(cell, '[') - std::ranges::count(cell, ']')
                         + std::ranges::count(cell, '{'));
        return depth > 0;
    });
}

} // namespace

std::optional<TableLayout> tableLayoutOf(std::string_view sample)
{
    const Trial trial = bestTrial(sample);
    const std::size_t firstData = firstDataRow(trial);
    if (firstData == trial.rows.size())
        return headerAlone(sample);
    const TrialRow* header = headerOf(trial, firstData);
    const std::span<const TrialRow> rows(header ? header + 1 : &trial.rows[firstData],
                                         trial.rows.data() + trial.rows.size());
    if (opensBracket(std::span(trial.rows).first(firstData + 1)))
        return std::nullopt;

    // Prose splits into words and numbers too, so more is asked where spaces separate or nothing names a
    // step.
    const bool namesStep = header && header->namesStep();
    const auto fitting = std::ranges::count_if(rows, [&](const TrialRow& row) {
        if (!header)
            return isMatrixRow(row, trial.separator);
        const bool isLenient = trial.separator != ' ' && namesStep;
        return row.cells == header->cells
            || (row.numbers > 0
                && (isLenient
                    || (row.cells.size() == trial.width
                        && (trial.separator != ' ' || row.numbers >= row.words))));
    });
    if (fitting * 2 < std::ssize(rows) + (namesStep ? 0 : 1) || (!header && firstData > rows.size() + 3))
        return std::nullopt;

    TableLayout layout{trial.separator, markOf(rows, trial.separator),
                       (header ? *header : rows.front()).line};
    if (header)
        layout.names = headerNames(header->cells);
    layout.hasRowNumbers =
        !header && rows.size() > 1 && numbersItsColumns(rows.front()) && !rows[1].cells.front().empty();
    // A header may be the last line so far.
    layout.beginsWithNumbers = !rows.empty() && rows.front().isAllNumbers();
    layout.skippedLines += int(layout.hasRowNumbers);
    return layout;
}

qsizetype stepRank(const QString& name)
{
    // Stable-Baselines and Ray come first, as their users may log a `step` of their own.
    static const QStringList names{"time/total_timesteps",
                                   "misc/total_timesteps",
                                   "total_timesteps",
                                   "timesteps_total",
                                   "training_iteration",
                                   "step",
                                   "global_step",
                                   "_step",
                                   "iteration",
                                   "iter",
                                   "epoch"};
    constexpr qsizetype longest = 20;
    return name.size() > longest ? -1 : names.indexOf(name.toLower().replace(' ', '_'));
}

QStringList headerNames(const Cells& cells)
{
    QStringList names;
    for (const std::string_view cell : cells)
        names << QString::fromUtf8(cell).replace("\"\"", "\"").simplified();
    return names;
}

bool isCommentLine(std::string_view line)
{
    const std::string_view text = trimmed(line);
    // A spreadsheet's failed formula in the first column is no comment.
    constexpr std::array failures{"#N/A", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?", "#NULL!"};
    const auto begins = [&](const char* failure) { return text.starts_with(failure); };
    return text.empty() || (text.starts_with('#') && std::ranges::none_of(failures, begins));
}

} // namespace tensorscope
