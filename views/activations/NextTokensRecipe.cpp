#include "views/activations/NextTokensRecipe.h"

#include "model/core/Numbers.h"
#include "model/tensor/AxisLabels.h"
#include "views/activations/ModelInput.h"
#include "views/export/Writing.h"
#include "views/plot/FigurePainter.h"

namespace tensorscope {
namespace {

QString chanceText(double probability)
{
    return (probability < 0.001 ? "<0.1" : QString::number(100 * probability, 'f', probability < 0.1 ? 1 : 0))
         + " %";
}

QString nextTokensTitle(const NextTokens& next)
{
    constexpr int mostQuoted = 16;
    if (!next.isCausal)
        return Text::tr("The likeliest tokens in place of \"%1\"")
            .arg(visibleToken(next.tokens[next.position]));
    const int first = std::max(0, next.position + 1 - mostQuoted);
    const QString end = visibleToken(next.tokens.mid(first, next.position + 1 - first).join(QString()));
    return Text::tr("The likeliest tokens after \"%1\"").arg(first > 0 ? u'…' + end : end);
}

/// A bar behind the token shows its probability.
void paintGuess(QPainter& painter, const QRectF& cell, const NextTokens::Guess& guess, const Theme& theme)
{
    constexpr double lowestWithText = 8;
    painter.fillRect(cell, blend(theme.canvas, theme.mutedText, 0.08));
    if (std::isfinite(guess.probability))
        painter.fillRect(QRectF(cell.topLeft(), QSizeF(cell.width() * guess.probability, cell.height())),
                         blend(theme.canvas, theme.accent, 0.4));
    if (cell.height() < lowestWithText)
        return;

    painter.setFont(figureFont(std::min(13, int(cell.height()))));
    const QFontMetricsF metrics(painter.font());
    QRectF room = cell.adjusted(4, -2, -4, 2);
    const QString chance = chanceText(guess.probability);
    if (const double width = metrics.horizontalAdvance(chance); room.width() > 2 * width) {
        painter.setPen(theme.mutedText);
        painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, chance);
        room.setRight(room.right() - width - 4);
    }
    painter.setPen(theme.text);
    painter.drawText(room, Qt::AlignVCenter,
                     metrics.elidedText(visibleToken(guess.text), Qt::ElideRight, room.width()));
}

void paintGuesses(QPainter& painter, const QRectF& area, const NextTokens& next, const Theme& theme)
{
    const double height = area.height() / double(next.blocks.size());
    for (std::size_t row = 0; row < next.blocks.size(); ++row) {
        const std::vector<NextTokens::Guess>& guesses = next.blocks[row].guesses;
        const double width = area.width() / double(guesses.size());
        for (std::size_t rank = 0; rank < guesses.size(); ++rank) {
            const QRectF cell(area.left() + double(rank) * width, area.top() + double(row) * height, width,
                              height);
            paintGuess(painter, cell.adjusted(1, 1, -1, -1), guesses[rank], theme);
        }
    }
}

std::string nextTokensCsv(const NextTokens& next)
{
    std::string text = "block,rank,token,id,probability\n";
    for (const NextTokens::Block& block : next.blocks) {
        int rank = 0;
        for (const NextTokens::Guess& guess : block.guesses) {
            text += csvText(block.layer) + ',' + std::to_string(++rank) + ',' + csvText(guess.text) + ','
                  + std::to_string(guess.id) + ',' + exactText(float(guess.probability)).toStdString() + '\n';
        }
    }
    return text;
}

} // namespace

Figure nextTokensFigure(const std::shared_ptr<const NextTokens>& next, const Checkpoint& checkpoint)
{
    constexpr double tallestRow = 34;
    const auto rows = double(next->blocks.size());
    const auto ranks = double(next->blocks.front().guesses.size());
    Panel panel{{ValueScale({0.5, ranks + 0.5}), TickFormat::Steps, Text::tr("rank")},
                {.scale = ValueScale({0, rows}), .isReversed = true}};
    panel.y.ticks = [next](double) {
        Ticks ticks;
        for (const NextTokens::Block& block : next->blocks)
            ticks.emplace(double(ticks.size()) + 0.5, block.layer);
        return ticks;
    };
    panel.mostHeight = rows * tallestRow;
    panel.paint = [next](QPainter& painter, const QRectF& area, const Theme& theme) {
        paintGuesses(painter, area, *next, theme);
    };
    QStringList notes{stepText(checkpoint.step, checkpoint.unit),
                      Text::tr("if the model ended after each block")};
    notes.removeAll({});
    return {
        .title = nextTokensTitle(*next), .note = notes.join("  ·  "), .wrapsNote = true, .panels = {panel}};
}

Table nextTokensTable(const NextTokens& next)
{
    Table table{{Text::tr("block")}};
    for (const NextTokens::Block& block : next.blocks) {
        QStringList& cells = table.rows.emplace_back(QStringList{block.layer});
        for (const NextTokens::Guess& guess : block.guesses)
            cells << '"' + visibleToken(guess.text) + "\" " + chanceText(guess.probability);
    }
    while (table.header.size() < table.rows.front().size())
        table.header << QString::number(table.header.size());
    return table;
}

FigureRecipe nextTokensRecipe(const Snapshot& snapshot, const Side& model, const ActivationSpec& spec)
{
    const RunRequest request(snapshot, checkpointOfSide(snapshot, model), spec.input);
    const auto next = std::make_shared<Lazy<NextTokens>>(
        [=](const Task& task) { return nextTokensOf(request, spec, task); });
    const auto prepare = [=](const FigureStyle& style, const Task& task) {
        Figure figure = nextTokensFigure(next->get(task), request.checkpoint);
        figure.title = style.titleOr(figure.title);
        return paintingOf(std::move(figure));
    };
    const auto csv = [next](QIODevice& file, const Task& task) {
        writeBytes(file, nextTokensCsv(*next->get(task)));
    };
    const auto markdown = [next](QIODevice& file, const Task& task) {
        writeBytes(file, nextTokensTable(*next->get(task)).toMarkdown().toUtf8());
    };
    return {.name = Text::tr("next tokens"),
            .command = activationsCommand(snapshot, model, spec.forView(ActivationSpec::View::NextTokens)),
            .prepare = prepare,
            .data = {{Text::tr("Table"), "csv", csv}, {Text::tr("Markdown table"), "md", markdown, true}}};
}

} // namespace tensorscope
