#include "model/projection/Labels.h"

#include "model/graph/Graph.h"
#include "model/graph/Tokenizer.h"
#include "model/matrix/Matrix.h"
#include "model/run/RunState.h"
#include "model/tensor/Slicing.h"
#include "model/tensor/Sources.h"

#include <QRegularExpression>
#include <QSet>

namespace tensorscope {
namespace {

/// Which rows of the stored tensor become the points, where it is its first axis that they count.
std::optional<AxisRange> storedRowsOf(const Shape& shape, const QString& slice)
{
    const AxisRange rows = parseSlice(slice, shape).region.front();
    return rows.count > 1 ? std::optional(rows) : std::nullopt;
}

RowLabels narrowed(RowLabels labels, AxisRange rows)
{
    for (QStringList& column : labels.columns) {
        QStringList kept;
        for (std::int64_t index = 0; index < rows.count; ++index)
            kept << column[rows.start + index * rows.step];
        column = kept;
    }
    return labels;
}

RowLabels labelsInTensor(const TensorStep& tensor, const QString& name, const LabelledRows& rows,
                         const Task& task)
{
    const TensorAddress& own = rows.loaded->address;
    const Snapshot alone{{tensor.snapshot.findSource(own.source)}};
    const TensorTrack track(alone, findTensor(alone, name, own.run, std::nullopt, task));
    const Tensor items = track.load(track.nearestPosition(tensor.step()), task).tensor;
    const std::optional<AxisRange> stored = storedRowsOf(rows.loaded->tensor.shape(), tensor.slice);
    const bool isOfStored = stored && items.size() == rows.loaded->tensor.shape().front();
    if (!isOfStored && items.size() != rows.matrix.shape().front()) {
        throw Error(Text::tr("the labels \"%1\" are %2, and there are %3 rows")
                        .arg(name, shapeText(items.shape()), QString::number(rows.matrix.shape().front())));
    }
    QStringList texts;
    if (items.isNumeric()) {
        for (const long double value : items.readAll<long double>(task))
            texts << valueText(items.dtype(), value);
    } else {
        for (const QByteArray& bytes : items.readStrings())
            texts << QString::fromUtf8(bytes);
    }
    const RowLabels labels{{name}, {texts}};
    return isOfStored ? narrowed(labels, *stored) : labels;
}

const LoggedEmbedding* embeddingOf(const Run& run, const TensorChoice::Loaded& loaded)
{
    if (loaded.address.part.isEmpty())
        return embeddingAt(run, loaded.address.name, loaded.step);
    for (const auto& [tag, series] : run.logged) {
        const LoggedEmbedding* embedding = embeddingAt(run, tag, loaded.step);
        if (embedding && !loaded.address.name.isEmpty() && embedding->variable() == loaded.address.name)
            return embedding;
    }
    return nullptr;
}

RowLabels tokensOf(const TensorChoice::Loaded& loaded, const Task& task)
{
    static const QRegularExpression byToken(
        R"((^|\.)(embed_tokens|wte|word_embeddings|lm_head|embed_in|embed_out|predictions\.decoder)\.weight$)");
    if (!loaded.catalog || !loaded.address.name.contains(byToken))
        return {};
    const std::shared_ptr<const Graph> graph = loaded.catalog->graph(task);
    if (!graph->tokenizer)
        return {};
    const std::shared_ptr<const Tokenizer> tokenizer = graph->tokenizer->get(task);
    QStringList tokens;
    for (std::int64_t id = 0; id < loaded.tensor.shape().front(); ++id)
        tokens << tokenizer->textOf(id);
    return {{Text::tr("token")}, {tokens}};
}

} // namespace

LabelledRows labelledRowsOf(const TensorStep& tensor, const QString& labelTensor, const Task& task)
{
    LabelledRows rows{tensor.load(task)};
    const Tensor part = sliced(rows.loaded->tensor, tensor.slice);
    Shape shape = part.shape();
    while (shape.size() > 2 && shape.front() == 1)
        shape.erase(shape.begin());
    rows.matrix = flattenedToMatrix(part.isNumeric() ? reshaped(part, shape) : part);
    if (!labelTensor.isEmpty()) {
        rows.labels = labelsInTensor(tensor, labelTensor, rows, task.quiet());
        return rows;
    }

    const Shape& stored = rows.loaded->tensor.shape();
    const std::optional<AxisRange> range = storedRowsOf(stored, tensor.slice);
    if (!range)
        return rows;
    const Result<RowLabels> labels = attempt([&] {
        const LoggedEmbedding* embedding =
            embeddingOf(*tensor.snapshot.findRun(tensor.address().runAddress()), *rows.loaded);
        return embedding ? embedding->labels(stored.front()) : tokensOf(*rows.loaded, task.quiet());
    });
    if (labels)
        rows.labels = narrowed(*labels, *range);
    else
        rows.problem = Error(Text::tr("the points have no labels: %1").arg(labels.error().message()));
    return rows;
}

std::optional<std::size_t> classColumnOf(const RowLabels& labels)
{
    constexpr qsizetype mostClasses = 100;
    for (std::size_t column = 0; column < labels.columns.size(); ++column) {
        const QStringList& items = labels.columns[column];
        const qsizetype classes = QSet<QString>(items.begin(), items.end()).size();
        if (classes > 1 && classes <= mostClasses && 2 * classes <= items.size())
            return column;
    }
    return std::nullopt;
}

} // namespace tensorscope
