#include "app/cli/JsonWriter.h"
#include "app/cli/TextTable.h"
#include "app/commands/Commands.h"
#include "app/commands/TensorFlags.h"
#include "model/projection/PointMarks.h"
#include "model/tensor/AxisLabels.h"
#include "views/projection/ProjectionRecipe.h"

namespace tensorscope {
namespace {

void printNearRows(Console& console, const FoundRows& found)
{
    if (!console.wantsJson()) {
        std::vector<QStringList> rows;
        rows.reserve(found.near.size());
        for (const auto& [row, cosine] : found.near)
            rows.push_back({QString::number(row),
                            found.names.isEmpty() ? QString() : visibleToken(found.names[row]),
                            QString::number(cosine, 'f', 6)});
        return printTable(console, {Text::tr("row"), Text::tr("label"), "cosine"}, rows);
    }
    JsonWriter json;
    json.member("row", found.chosen);
    json.array("near", [&] {
        for (const SimilarRow& similar : found.near) {
            json.object([&] {
                json.member("row", similar.row);
                json.member("label",
                            found.names.isEmpty() ? std::nullopt : std::optional(found.names[similar.row]));
                json.member("cosine", similar.cosine);
            });
        }
    });
    json.finish(console.out());
}

class ProjectCommand : public Command {
public:
    Info info() const override
    {
        return {"project", "PATH NAME", Text::tr("Show a matrix's rows as points, or list a row's nearest"),
                "tensorscope project logs/run1 features --method umap -o classes.pdf"};
    }

    Fields options(Console& console) override
    {
        const Fields own{
            outputField(m_output, "OUT",
                        Text::tr("A .png, .svg or .pdf figure, or the points as .npy or .csv")),
            field("align-to", m_anchor, "N", Text::tr("Make the picture resemble that of this step"))};
        return own + m_tensor.fields() + m_spec.fields() + m_figure.fields() + console.jsonOption()
             + console.rawOptions();
    }

    Needs needs() const override
    {
        const Needs flat = needsFor(m_output);
        return flat == Needs::Painter && m_spec.method.dimensions == 3 ? Needs::Display : flat;
    }

    ExitCode run(const QStringList& arguments, Console& console) override
    {
        if (m_spec.choices.near.isEmpty() && (m_output.isEmpty() || console.wantsJson()))
            throw Error(console.wantsJson()
                            ? Text::tr("--json lists the nearest rows, so it needs --near ROW")
                            : Text::tr("say where to write with -o, or give --near ROW"));
        const Snapshot snapshot = console.openAt({arguments[0]}, m_tensor.step);
        const TensorStep tensor = m_tensor.find(snapshot, arguments[1], console.task());
        withErrorPath(snapshot.paths().front(), [&] { project(tensor, console); });
        return Done;
    }

private:
    void project(TensorStep tensor, Console& console) const
    {
        tensor.known = tensor.load(console.task());
        const LabelledRows rows = labelledRowsOf(tensor, m_spec.choices.labelTensor, console.task());
        if (rows.problem)
            console.warn(*rows.problem);
        const FoundRows found = findRows(rows, m_spec, console.task());
        // Before the long work, this refuses an unknown column.
        classesOf(rows.labels, m_spec.choices.colorBy);
        if (!m_output.isEmpty()) {
            const ProjectionRequest request{tensor, m_spec.method, m_spec.choices.labelTensor,
                                            m_anchor ? std::optional(tensor.track().exactPosition(*m_anchor))
                                                     : std::nullopt};
            console.write(projectionRecipe(request, m_spec), m_figure, m_output, tensor.snapshot);
            if (const std::optional<Error> problem = projectionOf(request, console.task())->problem)
                console.warn(*problem);
        }
        if (found.chosen)
            printNearRows(console, found);
    }

    TensorFlags m_tensor;
    ProjectionSpec m_spec;
    std::optional<Step> m_anchor;
    FigureOptions m_figure;
    QString m_output;
};

} // namespace

std::unique_ptr<Command> makeProjectCommand()
{
    return std::make_unique<ProjectCommand>();
}

} // namespace tensorscope
